#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crowdspin/core/series.hpp"
#include "crowdspin/signal/locking.hpp"

namespace crowdspin::rhythms {

/// The paper's range, in samples.
inline constexpr double default_min_period = 10;
inline constexpr double default_max_period = 180;

/// What the user asked for. Lengths are in samples.
struct PeriodRequest {
  std::optional<double> shortest;
  std::optional<double> longest;
  double per_decade = 100;
  double window_cycles = signal::LockingSettings().window_cycles;
  std::vector<double> bands;  ///< Given in advance; empty if they are to be found.
};

struct PeriodGrid {
  std::vector<double> periods;     ///< Ascending, in samples.
  std::vector<std::size_t> bands;  ///< Where the requested bands stand among them.
  std::string note;                ///< Set if the record is too short for the default range.
};

/// Periods evenly spaced in the logarithm, with each requested band in place of its nearest.
/// Refuses periods that the record cannot hold; a default range shrinks instead.
PeriodGrid choose_periods(const PeriodRequest& request, const Series& series);

}  // namespace crowdspin::rhythms
