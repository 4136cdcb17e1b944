#include "crowdspin/core/grid.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/frequency.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin {
namespace {

void require_grid_size(double points) {
  if (!(points <= max_grid_points)) {
    throw InputError("the grid has {:.3g} points, and the limit is {}. Use a larger step.", points,
                     with_commas(max_grid_points));
  }
}

/// The number of points in a span of so many steps, forgiving rounding at its end.
std::size_t points_in(double steps) {
  const double points = std::floor(steps + 1e-9) + 1;
  require_grid_size(points);
  return points > 0 ? static_cast<std::size_t>(points) : 0;
}

Duration parse_grid_number(std::string_view text) {
  if (const std::optional<double> number = parse_number(text)) return {*number, false};
  throw InputError("{} is not a number. Write a grid as a,b,c or first:last:step.", quote(text));
}

std::vector<Duration> parse_points(std::string_view text, Duration (*parse)(std::string_view)) {
  std::vector<Duration> points;
  for (const std::string_view item : split(text, ',')) {
    const std::vector<std::string_view> parts = split(item, ':');
    if (parts.size() == 1) {
      points.push_back(parse(item));
      continue;
    }
    if (parts.size() != 3) throw InputError("write the range {} as first:last:step.", quote(item));
    // A range of frequencies has even steps in hertz, and its points are their periods.
    const auto frequencies = std::ranges::count_if(
        parts, [](std::string_view part) { return parse_frequency(part).has_value(); });
    const auto read = [&](std::string_view part) {
      const Duration point = parse(part);
      return Duration{parse_frequency(part).value_or(point.value), point.has_unit};
    };
    const Duration first = read(parts[0]);
    const Duration last = read(parts[1]);
    const Duration step = read(parts[2]);
    if (frequencies % 3 != 0) {
      throw InputError("in {}, give all three parts in Hz or none.", quote(item));
    }
    if (first.has_unit != last.has_unit || first.has_unit != step.has_unit) {
      throw InputError("in {}, give a unit to all three parts or to none.", quote(item));
    }
    if (step.value == 0 || (last.value - first.value) / step.value < 0) {
      throw InputError("the step of {} never reaches its end. Write first:last:step.", quote(item));
    }
    for (const double value : linear_grid(first.value, last.value, step.value)) {
      points.push_back({frequencies > 0 ? 1 / value : value, first.has_unit});
    }
    require_grid_size(static_cast<double>(points.size()));
  }
  return points;
}

}  // namespace

std::vector<double> parse_grid(std::string_view text) {
  std::vector<double> values;
  for (const Duration& point : parse_points(text, parse_grid_number)) values.push_back(point.value);
  return values;
}

std::vector<Duration> parse_duration_grid(std::string_view text) {
  return parse_points(text, parse_duration);
}

std::vector<double> linear_grid(double first, double last, double step) {
  std::vector<double> values(points_in((last - first) / step));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = first + static_cast<double>(i) * step;
    // Fourteen digits drop the rounding errors of the sum, and keep all that a user types.
    const bool cancelled = i > 0 && std::abs(value) < 1e-12 * std::abs(step);
    values[i] = cancelled ? 0 : parse_number(fmt::format("{:.14g}", value)).value_or(value);
  }
  return values;
}

std::vector<double> geometric_grid(double first, double last, double ratio) {
  std::vector<double> values(points_in(std::log(last / first) / std::log(ratio)));
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = first * std::pow(ratio, static_cast<double>(i));
  }
  return values;
}

}  // namespace crowdspin
