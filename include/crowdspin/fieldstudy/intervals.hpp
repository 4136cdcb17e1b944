#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace crowdspin::fieldstudy {

/// Whole microseconds from the clip's start, so that times compare and add exactly.
using Time = std::int64_t;

Time to_time(double seconds);
inline double to_seconds(Time time) { return static_cast<double>(time) / 1e6; }

/// It includes its start but not its stop.
struct Interval {
  Time start;
  Time stop;
};

/// The same moments as separate intervals in order. Those that overlap or touch become one.
std::vector<Interval> merged(std::vector<Interval> intervals);

/// A step function: each level holds until the next step's time, and the last level is 0.
struct Step {
  Time time;
  std::int64_t level;
};
using Curve = std::vector<Step>;

/// The curve that rises or falls by each step's `level`. The changes must sum to 0.
Curve accumulate_changes(std::vector<Step> changes);

/// How many of the intervals cover each moment.
Curve coverage(std::span<const Interval> intervals);

/// The integral up to `end`, in level times seconds.
double area_before(const Curve& curve, Time end);

}  // namespace crowdspin::fieldstudy
