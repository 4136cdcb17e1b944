#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crowdspin/fieldstudy/group.hpp"
#include "crowdspin/fieldstudy/recording.hpp"

namespace crowdspin::fieldstudy {

/// In seconds.
struct TimeLimits {
  double point_duration = 0.5;
  double join_gap = 2;  ///< One member's violent point events closer than this are one state.
  double burst_lag = paper_burst_lag;
  double blocked_time = 5;  ///< A member blocked or down this long at a stretch is a defector.
};

struct Defector {
  std::uint32_t person;
  bool deescalated;
  bool held_back;  ///< Blocked or down.
  bool never_violent;

  /// Those of the three that hold, in words. Empty for somebody who is no defector.
  [[nodiscard]] std::string reason() const;
};

/// What one side did. Curves count members, or pairs for synchrony.
struct Side {
  int size = 0;
  Curve violence;
  Curve provocation;  ///< What is turmoil for the other sides.
  Curve synchrony;
};

/// A side of two or more as the focal group.
struct FocalGroup {
  Group group;
  std::size_t side;
  std::optional<Time> first_violence;
  Time judged_at;  ///< When N_C is first reached, or the clip's end without violence.
  std::vector<Defector> defectors;
};

struct ClipIndicators {
  Time start = 0;  ///< Of the first event.
  Time end = 0;    ///< Of the last event.
  std::vector<Side> sides;
  Curve deescalation;  ///< By anybody, bystanders included.
  std::vector<FocalGroup> groups;
  std::vector<Budget> budgets;
};

/// The indicators of the paper's sections 3, 4.1, 7 and 8.
ClipIndicators measure_clip(const Clip& clip, const TimeLimits& limits);

}  // namespace crowdspin::fieldstudy
