#pragma once

#include <deque>
#include <initializer_list>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "crowdspin/options/option.hpp"

namespace crowdspin::options {

/// A command's options. Parsing, the help, the reference page and the stored configuration all
/// come from one declaration each:
///
///     set.add("replicas", replicas_, "Independent runs").fallback("32").at_least(2);
class Set {
 public:
  explicit Set(std::string command);
  Set(const Set&) = delete;
  Set& operator=(const Set&) = delete;

  /// The target's type is the option's: bool (a flag), int, size_t, double, Duration, string,
  /// vector<string> (several words), a vector of size_t, double or Duration (a grid), or an
  /// optional of one of these. Without a value or a default, the target is left as it is.
  template <class T>
  Option& add(std::string name, T& target, std::string help) {
    Option& option = declare(std::move(name), std::move(help));
    option.describe_type(&target);
    option.assign_ = [&target](Option& self) { self.convert(target); };
    return option;
  }

  /// One of several named values, such as those of an enumeration.
  template <class T>
  Option& add(std::string name, T& target,
              std::type_identity_t<std::vector<std::pair<std::string, T>>> choices,
              std::string help) {
    Option& option = declare(std::move(name), std::move(help));
    for (const auto& choice : choices) option.choices_.push_back(choice.first);
    option.assign_ = [&target, choices](Option& self) { target = choices[self.chosen()].second; };
    return option;
  }

  /// The heading under which the following options are listed.
  void section(std::string title) { section_ = std::move(title); }

  /// Reads the words after the command, then the `--config` file for what they leave open.
  void parse(const std::vector<std::string>& arguments);

  /// Whether the user set it. A configuration file that repeats a default sets nothing, so that
  /// the configuration stored with a result can be run again.
  [[nodiscard]] bool given(std::string_view name) const { return find(name).given_; }
  /// Refuses any of `names` that was given: "--steps does not apply " + `circumstance`.
  void refuse(std::initializer_list<std::string_view> names, std::string_view circumstance) const;
  /// Refuses more than one of `names`.
  void at_most_one(std::initializer_list<std::string_view> names) const;

  [[nodiscard]] const Option& find(std::string_view name) const;
  [[nodiscard]] const std::deque<Option>& all() const { return options_; }

  /// The resolved values as an INI file.
  [[nodiscard]] std::string configuration() const;
  [[nodiscard]] std::string help() const;
  /// Each option's section and its row of a Markdown table.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> reference() const;

 private:
  Option& declare(std::string name, std::string help);
  Option& lookup(const std::string& name, const std::string& origin);
  void read_arguments(const std::vector<std::string>& arguments);
  void read_file(const std::string& path);

  std::string command_;
  std::string section_ = "Options";
  std::deque<Option> options_;
};

}  // namespace crowdspin::options
