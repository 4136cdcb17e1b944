#include "crowdspin/flow/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/collect.hpp"

namespace crowdspin::flow {

Schedule::Schedule(const Series& series, const rhythms::Cycle& cycle,
                   std::vector<double> steady_periods)
    : segments(rhythms::segments_of(series)), other_periods(std::move(steady_periods)) {
  if (has_trials()) {
    repeats = each(segments, &rhythms::Segment::begin);
    if (longest_segment() * segments.size() == series.samples()) step = longest_segment();
    return;
  }
  if (!cycle.exists()) return;
  if (std::ranges::count(other_periods, cycle.length) == 0) other_periods.push_back(cycle.length);
  std::erase_if(other_periods, [&](double period) { return cycle.keeps(period); });
  if (!cycle.keeps(cycle.length)) return;
  const auto length = static_cast<std::size_t>(std::llround(cycle.length));
  for (const rhythms::Segment segment : segments) {
    for (std::size_t t = segment.begin; t < segment.end; t += length) repeats.push_back(t);
  }
  if (segments.size() > 1) return;
  for (const double unit : {cycle.day, cycle.length}) {
    if (unit == std::round(unit) && fewest_repeats * unit <= series.samples()) step = unit;
  }
}

std::size_t Schedule::longest_segment() const {
  return std::ranges::max(each(segments, &rhythms::Segment::size));
}

}  // namespace crowdspin::flow
