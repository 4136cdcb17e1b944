#pragma once

#include <algorithm>
#include <vector>

#include "crowdspin/rhythms/cycle.hpp"
#include "crowdspin/rhythms/segments.hpp"

namespace crowdspin::flow {

/// What the clock alone does to all channels: their cycles, or the course of a trial.
struct Schedule {
  Schedule(const Series& series, const rhythms::Cycle& cycle, std::vector<double> steady_periods);

  /// Whether the segments are so many that they count as trials, with a course in common.
  [[nodiscard]] bool has_trials() const { return segments.size() >= fewest_repeats; }
  [[nodiscard]] std::size_t longest_segment() const;

  /// Leaves `out` as it is where the lag would reach into an earlier segment.
  template <class Value>
  void delay(const std::vector<Value>& values, std::size_t lag, std::vector<Value>& out) const {
    for (const auto [begin, end] : segments) {
      const std::size_t first = std::min(begin + lag, end);
      std::copy_n(values.begin() + begin, end - first, out.begin() + first);
    }
  }

  static constexpr std::size_t fewest_repeats = 8;

  std::vector<rhythms::Segment> segments;
  /// The first sample of each cycle or trial; none if nothing repeats in whole samples.
  std::vector<std::size_t> repeats;
  std::vector<double> other_periods;  ///< Steady cycles that those repeats do not hold.
  /// Surrogates are delayed by multiples of this: whole cycles, days or trials, if there are many.
  std::size_t step = 1;
};

}  // namespace crowdspin::flow
