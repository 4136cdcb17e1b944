#include "crowdspin/core/duration.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/frequency.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin {
namespace {

struct TimeUnit {
  double seconds;
  std::array<std::string_view, 5> names;
};

constexpr double seconds_in_week = 7 * 86400;
constexpr double seconds_in_year = 365.25 * 86400;

constexpr std::array<TimeUnit, 7> time_units{{
    {1e-3, {"ms", "msec", "millisecond", "milliseconds"}},
    {1, {"s", "sec", "secs", "second", "seconds"}},
    {60, {"min", "m", "mins", "minute", "minutes"}},
    {3600, {"h", "hr", "hrs", "hour", "hours"}},
    {86400, {"d", "day", "days"}},
    {seconds_in_week, {"w", "week", "weeks"}},
    {seconds_in_year, {"y", "yr", "yrs", "year", "years"}},
}};

std::string describe_amount(double amount, std::string_view unit) {
  return amount >= 100 ? fmt::format("{:.0f} {}", amount, unit)
                       : fmt::format("{:.3g} {}", amount, unit);
}

}  // namespace

Duration parse_duration(std::string_view text) {
  if (const std::optional<double> hertz = parse_frequency(text)) return {1 / *hertz, true};
  const std::size_t unit_start = text.find_last_of("0123456789.") + 1;
  const std::optional<double> number = parse_number(trim(text.substr(0, unit_start)));
  const std::string name = lower_case(trim(text.substr(unit_start)));
  if (number && *number >= 0) {
    if (name.empty()) return {*number, false};
    for (const TimeUnit& unit : time_units) {
      const double seconds = *number * unit.seconds;
      if (std::ranges::count(unit.names, name) > 0 && std::isfinite(seconds)) {
        return {seconds, true};
      }
    }
  }
  throw InputError("{} is not a duration. Write it as 90s, 5min, 3h, 2d, 1y or 10Hz.", quote(text));
}

std::string describe_seconds(double seconds) {
  // Rounded first, so that 365 days are a year too.
  const double years = std::round(100 * seconds / seconds_in_year) / 100;
  if (years >= 1) return describe_amount(years, years == 1 ? "year" : "years");
  const double weeks = seconds / seconds_in_week;
  if (weeks >= 10 || (weeks >= 1 && weeks == std::floor(weeks))) {
    return describe_amount(weeks, weeks == 1 ? "week" : "weeks");
  }
  // Whole units read best when exact (1 h); otherwise small multiples do (90 min, not 1.5 h).
  const auto suits = [seconds](const TimeUnit& unit) {
    return seconds == unit.seconds || seconds >= (unit.seconds > 1 ? 2 : 1) * unit.seconds;
  };
  const auto unit = std::find_if(time_units.rbegin() + 2, time_units.rend() - 1, suits);
  return describe_amount(seconds / unit->seconds, unit->names[0]);
}

}  // namespace crowdspin
