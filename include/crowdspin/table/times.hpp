#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "crowdspin/core/clock.hpp"
#include "crowdspin/table/format.hpp"

namespace crowdspin::table {

/// Times are whole microseconds, so that they compare and subtract exactly. Dates count from
/// 1970-01-01 UTC; one without a zone is taken as it is written.
using Microseconds = std::int64_t;
inline constexpr Microseconds one_second = 1'000'000;
inline constexpr Microseconds one_day = 86'400 * one_second;

struct Moment {
  Microseconds time = 0;
  bool has_zone = false;
  bool has_time_of_day = false;
};

/// A date with an optional time of day and zone: ISO 8601, 2011/05/18, 18.05.2011, 18 May 2011,
/// May 18, 2011, or Twitter's Wed May 18 09:05:00 +0000 2011. 05/06/2011 needs an `order`.
std::optional<Moment> parse_date(std::string_view text, DateOrder order = DateOrder::detect);

/// A time of day or an elapsed time: H:MM, H:MM:SS, H:MM:SS.fff or M:SS.fff, with an optional AM or
/// PM. The fraction may follow a comma, the hours may pass 24, and "2 days " may come first, as
/// pandas writes it.
std::optional<Microseconds> parse_clock(std::string_view text);

}  // namespace crowdspin::table
