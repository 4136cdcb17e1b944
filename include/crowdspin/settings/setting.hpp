#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crowdspin/core/duration.hpp"

namespace crowdspin::settings {

using Words = std::vector<std::string>;

enum class Type : std::uint8_t {
  flag,
  choice,
  whole,
  real,
  duration,
  text,
  texts,
  whole_grid,
  real_grid,
  duration_grid
};

/// One setting's declaration, bound to the variable that holds its value. See Set::add.
class Setting {
 public:
  Setting& required();
  /// What stands for the value in the help, such as FILE.
  Setting& shown_as(std::string placeholder);
  Setting& unit(std::string name);

  // Bounds hold for each point of a grid too.
  Setting& at_least(double bound);
  Setting& above(double bound);
  Setting& at_most(double bound);
  Setting& below(double bound);
  Setting& within(double lowest, double highest) { return at_least(lowest).at_most(highest); }

  /// A list that is written `a,b,c`.
  Setting& comma_separated();
  /// Values that name existing files are checksummed, and never replaced by the output.
  Setting& names_files();
  /// Has no bearing on any task's result, so it may change when a run is resumed or extended.
  Setting& incidental();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& section() const { return section_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] const Words& choices() const { return choices_; }
  [[nodiscard]] const std::string& placeholder() const { return placeholder_; }
  /// The help, with unit, bounds and default.
  [[nodiscard]] std::string description() const;
  /// As a user would type it; empty if there is none.
  [[nodiscard]] const Words& default_words() const { return default_; }
  [[nodiscard]] bool is_required() const { return required_; }
  [[nodiscard]] bool is_comma_separated() const { return comma_separated_; }
  [[nodiscard]] bool is_file() const { return names_files_; }
  [[nodiscard]] bool is_incidental() const { return incidental_; }

  /// Sets the variable from what a user typed: one word, or any number for Type::texts. `origin`
  /// begins each message about it, as "run.ini, line 3: " does.
  void assign(Words words, std::string origin = "");
  /// Makes it count as given even if it has been assigned its default.
  void insist() { insisted_ = true; }
  [[nodiscard]] bool is_assigned() const { return assigned_.has_value(); }
  /// What was assigned, or else the default.
  [[nodiscard]] const Words& words() const { return assigned_ ? *assigned_ : default_; }

 private:
  friend class Set;

  struct Bound {
    double value;
    bool included;
  };

  void read(std::string_view word, bool& target) const;
  void read(std::string_view word, std::size_t& target) const;
  void read(std::string_view word, double& target) const;
  void read(std::string_view word, Duration& target) const;
  void read(std::string_view word, std::string& target) const;
  void read(std::string_view word, std::vector<std::size_t>& target) const;
  void read(std::string_view word, std::vector<double>& target) const;
  void read(std::string_view word, std::vector<Duration>& target) const;
  template <class T>
  void read(std::string_view word, std::optional<T>& target) const {
    read(word, target.emplace());
  }

  /// The word's place among the choices.
  [[nodiscard]] std::size_t chosen(std::string_view word) const;
  double bounded(double value) const;
  [[nodiscard]] std::size_t whole(double value) const;
  [[nodiscard]] std::string describe_bounds() const;

  std::string name_;
  std::string help_;
  std::string section_;
  Type type_ = Type::text;
  std::string placeholder_;
  std::string unit_;
  std::optional<Bound> lower_;
  std::optional<Bound> upper_;
  Words choices_;
  bool required_ = false;
  bool comma_separated_ = false;
  bool names_files_ = false;
  bool incidental_ = false;

  std::function<void(const Setting&, const Words&)> store_;
  std::function<Words()> value_;  ///< Of the variable, now.
  Words default_;
  std::optional<Words> assigned_;
  std::string origin_;
  bool insisted_ = false;
};

// A value in words that read back to the same bits; none if it is empty.
Words to_words(bool value);
Words to_words(std::size_t value);
Words to_words(double value);
Words to_words(Duration value);
Words to_words(const std::string& value);
inline Words to_words(const Words& value) { return value; }
Words to_words(const std::vector<std::size_t>& grid);
Words to_words(const std::vector<double>& grid);
Words to_words(const std::vector<Duration>& grid);
template <class T>
Words to_words(const std::optional<T>& value) {
  return value ? to_words(*value) : Words();
}

}  // namespace crowdspin::settings
