#include "crowdspin/core/clock.hpp"

#include <fmt/format.h>

#include <chrono>

namespace crowdspin {
namespace {

const auto library_start = std::chrono::steady_clock::now();

}  // namespace

double elapsed_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - library_start).count();
}

std::string format_date(std::int64_t time) {
  using namespace std::chrono;
  const sys_time<microseconds> moment{microseconds(time)};
  const sys_days midnight = floor<days>(moment);
  const year_month_day date(midnight);
  const hh_mm_ss clock(moment - midnight);
  std::string text =
      fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}", int{date.year()}, unsigned{date.month()},
                  unsigned{date.day()}, clock.hours().count(), clock.minutes().count(),
                  clock.seconds().count());
  if (clock.subseconds().count() != 0) {
    text += fmt::format(".{:06}", clock.subseconds().count());
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text;
}

}  // namespace crowdspin
