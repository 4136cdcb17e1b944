#include "crowdspin/fieldstudy/intervals.hpp"

#include <algorithm>
#include <cmath>

namespace crowdspin::fieldstudy {

Time to_time(double seconds) { return std::llround(seconds * 1e6); }

std::vector<Interval> merged(std::vector<Interval> intervals) {
  std::ranges::sort(intervals, {}, &Interval::start);
  std::size_t kept = 0;
  for (const Interval interval : intervals) {
    if (kept > 0 && interval.start <= intervals[kept - 1].stop) {
      intervals[kept - 1].stop = std::max(intervals[kept - 1].stop, interval.stop);
    } else {
      intervals[kept++] = interval;
    }
  }
  intervals.resize(kept);
  return intervals;
}

Curve accumulate_changes(std::vector<Step> changes) {
  std::ranges::sort(changes, {}, &Step::time);
  Curve curve;
  std::int64_t level = 0;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    level += changes[i].level;
    const bool last_at_its_time = i + 1 == changes.size() || changes[i + 1].time > changes[i].time;
    if (last_at_its_time && level != (curve.empty() ? 0 : curve.back().level)) {
      curve.push_back({changes[i].time, level});
    }
  }
  return curve;
}

Curve coverage(std::span<const Interval> intervals) {
  std::vector<Step> changes;
  changes.reserve(2 * intervals.size());
  for (const auto& [start, stop] : intervals) {
    changes.push_back({start, 1});
    changes.push_back({stop, -1});
  }
  return accumulate_changes(std::move(changes));
}

double area_before(const Curve& curve, Time end) {
  double area = 0;  // A sum of whole numbers, so it is exact.
  for (std::size_t i = 0; i + 1 < curve.size() && curve[i].time < end; ++i) {
    const Time length = std::min(curve[i + 1].time, end) - curve[i].time;
    area += static_cast<double>(curve[i].level) * static_cast<double>(length);
  }
  return area / 1e6;
}

}  // namespace crowdspin::fieldstudy
