#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "crowdspin/core/duration.hpp"

namespace crowdspin {

inline constexpr std::size_t max_grid_points = 1'000'000;

/// `a,b,c` or `first:last:step` with both ends included; a list may hold ranges. The points of a
/// range are the decimals that one would type: `0.1:0.3:0.1` ends in exactly 0.3.
std::vector<double> parse_grid(std::string_view text);

/// The same with durations. The three parts of a range all have units, or none has.
std::vector<Duration> parse_duration_grid(std::string_view text);

/// first, first + step, ... up to last.
std::vector<double> linear_grid(double first, double last, double step);

/// first, first * ratio, ... up to last.
std::vector<double> geometric_grid(double first, double last, double ratio);

}  // namespace crowdspin
