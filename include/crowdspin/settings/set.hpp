#pragma once

#include <deque>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "crowdspin/settings/given.hpp"
#include "crowdspin/settings/setting.hpp"

namespace crowdspin::settings {

template <class T>
using Choices = std::vector<std::pair<std::string, T>>;

/// From the names of an enumeration's values, in order.
template <class Enumeration>
Choices<Enumeration> choices_of(std::span<const std::string_view> names) {
  Choices<Enumeration> choices;
  for (const std::string_view name : names) {
    choices.emplace_back(name, static_cast<Enumeration>(choices.size()));
  }
  return choices;
}

/// Declarations of settings. A flag, its help, a Python keyword, its docstring and the stored
/// configuration all come from one each, and the default is the value that the variable has then:
///
///     std::size_t replicas = 32;
///     set.add("replicas", replicas, "Independent runs").at_least(2);
///
/// Every message writes a setting as --NAME, which a front end may spell in its own way.
class Set {
 public:
  Set() = default;
  Set(const Set&) = delete;
  Set& operator=(const Set&) = delete;

  /// The variable is a bool, size_t, double, Duration, string or vector<string>; a vector of
  /// size_t, double or Duration, which is a grid; or an optional of one of these.
  template <class T>
  Setting& add(const std::string& name, T& variable, const std::string& help) {
    const auto store = [&variable](const Setting& self, const Words& words) {
      if constexpr (std::is_same_v<T, Words>) {
        variable = words;
      } else {
        self.read(words.front(), variable);
      }
    };
    return declare(name, help, type_of(&variable), store,
                   [&variable] { return to_words(variable); });
  }

  /// One of several named values, such as those of an enumeration.
  template <class T>
  Setting& add(const std::string& name, T& variable, std::type_identity_t<Choices<T>> choices,
               const std::string& help) {
    const auto store = [&variable, choices](const Setting& self, const Words& words) {
      variable = choices[self.chosen(words.front())].second;
    };
    const auto value = [&variable, choices] {
      for (const auto& [word, meaning] : choices) {
        if (meaning == variable) return Words{word};
      }
      return Words();
    };
    Setting& setting = declare(name, help, Type::choice, store, value);
    for (const auto& choice : choices) setting.choices_.push_back(choice.first);
    return setting;
  }

  /// The heading under which the following settings are listed.
  void section(std::string title) { section_ = std::move(title); }

  [[nodiscard]] const std::deque<Setting>& all() const { return settings_; }
  /// Null if there is none of that name.
  [[nodiscard]] Setting* find(std::string_view name);
  /// The name that is most likely meant by one that `find` does not know.
  [[nodiscard]] std::optional<std::string> nearest_name(std::string_view name) const;

  /// Refuses values that are absent or out of bounds, however they came into the variables. Adds
  /// to `given` those that differ from their defaults, or were insisted on.
  [[nodiscard]] Given check(Given given = {}) const;

 private:
  static Type type_of(const bool*) { return Type::flag; }
  static Type type_of(const std::size_t*) { return Type::whole; }
  static Type type_of(const double*) { return Type::real; }
  static Type type_of(const Duration*) { return Type::duration; }
  static Type type_of(const std::string*) { return Type::text; }
  static Type type_of(const Words*) { return Type::texts; }
  static Type type_of(const std::vector<std::size_t>*) { return Type::whole_grid; }
  static Type type_of(const std::vector<double>*) { return Type::real_grid; }
  static Type type_of(const std::vector<Duration>*) { return Type::duration_grid; }
  template <class T>
  static Type type_of(const std::optional<T>*) {
    return type_of(static_cast<const T*>(nullptr));
  }

  Setting& declare(std::string name, std::string help, Type type, decltype(Setting::store_) store,
                   std::function<Words()> value);

  std::string section_ = "Options";
  std::deque<Setting> settings_;
};

}  // namespace crowdspin::settings
