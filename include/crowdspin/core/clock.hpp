#pragma once

#include <cstdint>
#include <string>

namespace crowdspin {

/// Seconds since the library was loaded.
double elapsed_seconds();

/// Microseconds since 1970 as "2011-05-18 09:05:00", with a fraction only if there is one.
std::string format_date(std::int64_t time);

}  // namespace crowdspin
