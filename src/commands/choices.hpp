#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace crowdspin::commands {

/// An option's choices, from the names of an enumeration's values in order.
template <class Enumeration>
std::vector<std::pair<std::string, Enumeration>> choices_of(
    std::span<const std::string_view> names) {
  std::vector<std::pair<std::string, Enumeration>> choices;
  for (const std::string_view name : names) {
    choices.emplace_back(name, static_cast<Enumeration>(choices.size()));
  }
  return choices;
}

}  // namespace crowdspin::commands
