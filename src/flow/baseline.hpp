#pragma once

#include <span>
#include <vector>

#include "crowdspin/flow/schedule.hpp"

namespace crowdspin::flow {

/// What the clock predicts of a series: level(t) + gain(t) profile(t). The profile is that of the
/// schedule, and the level and the gain are smooth.
class Baseline {
 public:
  struct Fit {
    std::vector<double> rest;   ///< The series less its baseline.
    std::vector<double> level;  ///< Empty if it is constant.
    double freedom = 0;         ///< The numbers that were fitted for level and gain.
  };

  /// NaN is skipped. Both arguments must outlive this.
  Baseline(std::span<const double> values, const Schedule& schedule);

  /// With quadratic splines of about this many pieces in the record. With none, level and gain are
  /// constant. A segment that is shorter than a piece has its own constants.
  [[nodiscard]] Fit fit(std::size_t pieces) const;

 private:
  void take_profile(std::vector<double> rest);
  void fit_segment(rhythms::Segment segment, std::size_t pieces, Fit& fit) const;

  std::span<const double> values_;
  const Schedule& schedule_;
  std::vector<double> profile_;  ///< Empty if nothing repeats.
};

}  // namespace crowdspin::flow
