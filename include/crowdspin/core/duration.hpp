#pragma once

#include <string>
#include <string_view>

namespace crowdspin {

/// A length of time as users type it: `90s`, `5min`, `3h`, `2d`, or a bare number, which counts
/// samples for periods and lags, and seconds elsewhere.
struct Duration {
  double value = 0;  ///< Seconds if `has_unit`.
  bool has_unit = false;

  bool operator==(const Duration&) const = default;
};

/// Refuses negative lengths. The units are ms, s, min, h, d, w and y. A frequency gives its period.
Duration parse_duration(std::string_view text);

/// Three significant digits in the largest unit that suits: "45 min", "2.5 h".
std::string describe_seconds(double seconds);

}  // namespace crowdspin
