#pragma once

#include <span>
#include <vector>

#include "crowdspin/core/matrix.hpp"

// Bands are numbered from the fastest, so a flow is upward if its target is the later band.

namespace crowdspin::rhythms {

/// [source, target], flat, from transfer entropies [source, target, lag].
std::vector<double> mean_over_lags(std::span<const double> entropies, std::size_t lags);

/// Each is [source, distance - 1], divided by the source's largest flow in that direction, and
/// NaN where there is no band at that distance.
struct FlowsByDistance {
  Matrix<double> upward;
  Matrix<double> downward;
};

FlowsByDistance flows_by_distance(std::span<const double> flows, std::size_t bands);

/// For each flow [source, target], flat, the larger p-value of its two bands.
std::vector<double> weaker_band(std::span<const double> band_p_value);

}  // namespace crowdspin::rhythms
