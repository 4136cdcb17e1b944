#include <fmt/ranges.h>

#include <cmath>

#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/settings/setting.hpp"

namespace crowdspin::settings {
namespace {

template <class T>
Words listed(const std::vector<T>& grid) {
  Words points;
  for (const T& point : grid) points.push_back(to_words(point).front());
  return grid.empty() ? Words() : Words{fmt::format("{}", fmt::join(points, ","))};
}

}  // namespace

Words to_words(bool value) { return {value ? "true" : "false"}; }
Words to_words(std::size_t value) { return {fmt::to_string(value)}; }
Words to_words(double value) { return {fmt::to_string(value)}; }
Words to_words(const std::string& value) { return value.empty() ? Words() : Words{value}; }

Words to_words(Duration value) {
  const bool is_minutes = value.has_unit && value.value > 0 && std::fmod(value.value, 60) == 0;
  if (is_minutes) return {fmt::format("{}min", value.value / 60)};
  return {fmt::format("{}{}", value.value, value.has_unit ? "s" : "")};
}

Words to_words(const std::vector<std::size_t>& grid) { return listed(grid); }
Words to_words(const std::vector<Duration>& grid) { return listed(grid); }

Words to_words(const std::vector<double>& grid) {
  if (grid.size() < 4) return listed(grid);
  const double spacing = (grid.back() - grid.front()) / static_cast<double>(grid.size() - 1);
  const double step = parse_number(fmt::format("{:.12g}", spacing)).value_or(0);
  if (step == 0 || linear_grid(grid.front(), grid.back(), step) != grid) return listed(grid);
  return {fmt::format("{}:{}:{}", grid.front(), grid.back(), step)};
}

}  // namespace crowdspin::settings
