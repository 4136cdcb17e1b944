#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crowdspin/core/duration.hpp"

namespace crowdspin::options {

/// One option's declaration and, after parsing, the words given for it. See Set::add.
class Option {
 public:
  /// The default, as a user would type it.
  Option& fallback(std::string text);
  Option& required();
  /// What stands for the value in the help, such as FILE.
  Option& shown_as(std::string placeholder);
  Option& unit(std::string name);

  // Bounds hold for each point of a grid too.
  Option& at_least(double bound);
  Option& above(double bound);
  Option& at_most(double bound);
  Option& below(double bound);
  Option& within(double lowest, double highest) { return at_least(lowest).at_most(highest); }

  /// A list that may also be written `a,b,c`.
  Option& comma_separated();
  /// Values that name existing files are checksummed, and never replaced by the output.
  Option& names_files();
  /// Has no bearing on any task's result, so it may change when a run is resumed or extended.
  Option& incidental();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// What was given, or else the default; empty if there is neither.
  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }
  /// The words as they would stand in a configuration file.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool is_incidental() const { return incidental_; }
  [[nodiscard]] bool is_file() const { return names_files_; }

 private:
  friend class Set;
  enum class Arity { flag, one, many };

  void convert(bool& target);
  void convert(int& target);
  void convert(std::size_t& target);
  void convert(double& target);
  void convert(Duration& target);
  void convert(std::string& target);
  void convert(std::vector<std::string>& target);
  void convert(std::vector<std::size_t>& target);
  void convert(std::vector<double>& target);
  void convert(std::vector<Duration>& target);
  template <class T>
  void convert(std::optional<T>& target) {
    convert(target.emplace());
  }

  void describe_type(const bool* /*type*/) { arity_ = Arity::flag; }
  void describe_type(const int* /*type*/) { placeholder_ = "N"; }
  void describe_type(const std::size_t* /*type*/) { placeholder_ = "N"; }
  void describe_type(const double* /*type*/) { placeholder_ = "X"; }
  void describe_type(const Duration* /*type*/) { placeholder_ = "DURATION"; }
  void describe_type(const std::string* /*type*/) { placeholder_ = "TEXT"; }
  void describe_type(const std::vector<std::string>* /*type*/) {
    placeholder_ = "TEXT";
    arity_ = Arity::many;
  }
  template <class T>
  void describe_type(const std::vector<T>* /*type*/) {
    placeholder_ = "GRID";
  }
  template <class T>
  void describe_type(const std::optional<T>* /*type*/) {
    describe_type(static_cast<const T*>(nullptr));
  }

  /// The position of the given word among `choices_`.
  [[nodiscard]] std::size_t chosen() const;
  double bounded(double value) const;
  [[nodiscard]] double whole(double value, double lowest, double highest) const;
  [[nodiscard]] std::string describe_bounds() const;
  /// "--steps N"
  [[nodiscard]] std::string usage() const;
  /// The help with unit, bounds and default.
  [[nodiscard]] std::string description() const;

  struct Bound {
    double value;
    bool included;
  };

  std::string name_;
  std::string help_;
  std::string section_;
  std::string placeholder_;
  std::string unit_;
  std::optional<std::string> fallback_;
  std::optional<Bound> lower_;
  std::optional<Bound> upper_;
  std::vector<std::string> choices_;
  Arity arity_ = Arity::one;
  bool required_ = false;
  bool comma_separated_ = false;
  bool names_files_ = false;
  bool incidental_ = false;
  std::function<void(Option&)> assign_;

  std::vector<std::string> words_;
  std::string origin_;  ///< "run.ini, line 3: " for a value from a file.
  bool given_ = false;
};

}  // namespace crowdspin::options
