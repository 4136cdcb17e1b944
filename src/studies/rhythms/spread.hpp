#pragma once

#include <cmath>
#include <vector>

#include "studies/rhythms/band_tests.hpp"

namespace crowdspin::studies {

/// Dependence at periods apart from the significant bands.
struct Spread {
  double p_value = 1;     ///< The smallest at any of them.
  std::size_t first = 0;  ///< The range of periods in which it shows, as places in the grid.
  std::size_t last = 0;
  bool is_broad = false;   ///< It is significant, and shows at most of those periods.
  double alignment = NAN;  ///< If so, the median there, less the surrogates'.
};

Spread find_spread(const RhythmsStudy& study, const std::vector<rhythms::Band>& peaks,
                   const Probe& probe, const Synchrony& data, const PeriodTests& tests);

}  // namespace crowdspin::studies
