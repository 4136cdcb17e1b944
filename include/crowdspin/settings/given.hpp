#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

namespace crowdspin::settings {

/// The settings that a user chose, as against those left at their defaults.
class Given {
 public:
  using Names = std::initializer_list<std::string_view>;

  void add(const std::string& name, const std::string& origin) { origins_.emplace(name, origin); }
  [[nodiscard]] bool has(std::string_view name) const { return origins_.contains(name); }

  /// Refuses any of `names`: "--steps does not apply " + `circumstance`.
  void refuse(Names names, std::string_view circumstance) const;
  /// Refuses more than one of `names`.
  void at_most_one(Names names) const;

 private:
  std::map<std::string, std::string, std::less<>> origins_;
};

}  // namespace crowdspin::settings
