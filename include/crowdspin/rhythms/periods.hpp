#pragma once

#include <optional>
#include <vector>

#include "crowdspin/core/series.hpp"
#include "crowdspin/signal/locking.hpp"

namespace crowdspin::rhythms {

/// In samples. Below it the wavelet's band nears the Nyquist frequency.
inline constexpr double default_min_period = 4;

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
};

/// Periods evenly spaced in the logarithm, with each requested band in place of its nearest.
/// By default they end where one window fills the longest segment; longer ones are refused.
PeriodGrid choose_periods(const PeriodRequest& request, const Series& series);

}  // namespace crowdspin::rhythms
