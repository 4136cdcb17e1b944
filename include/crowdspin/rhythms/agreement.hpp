#pragma once

#include <span>
#include <vector>

#include "crowdspin/rhythms/segments.hpp"
#include "crowdspin/signal/locking.hpp"

// Measures of synchrony without a threshold, from unit phasors z = exp(i theta).

namespace crowdspin::rhythms {

/// A quantity over time as sum / weight, so that any stretch of it can be averaged.
struct Course {
  std::vector<double> sum;
  std::vector<double> weight;

  /// NaN without weight.
  [[nodiscard]] double mean() const;
};

/// Alignment: cos(theta_i - theta_j), as a mean over the pairs. It is 1 for channels in step and 0
/// by chance. With C channels and Kuramoto's order parameter R, it is (C R^2 - 1) / (C - 1).
Course alignment_course(const signal::PhaseSamples& phasors);

/// R = |the channels' mean of z| at each point; NaN where fewer than two have a phase.
std::vector<double> order_parameter(const signal::PhaseSamples& phasors);

/// The mean of z_i conj(z_j) over the points from `begin` up to `end`, relative to the size of
/// both where both are known. From coefficients instead of phasors it is the coherency.
std::complex<double> mean_product(const signal::PhaseSamples& samples, std::size_t first,
                                  std::size_t second, std::size_t begin, std::size_t end);

/// The locking that a mean product gives.
double locking_of(std::complex<double> product, signal::Measure measure);

/// Where shifts have cut a surrogate: for each channel, the samples that follow a cut.
using Seams = std::vector<std::vector<std::size_t>>;

/// Steady locking: -log(1 - locking^2) as a mean over long `stretches`, for each pair i < j in
/// turn. The logarithm keeps apart oscillators that are locked and ones that only drift slowly.
///
/// A seam breaks the phase of a lasting rhythm in surrogates alone. So a pair leaves out the
/// stretches that hold one, and the points within `reach` samples of it.
std::vector<float> steady_locking(signal::PhaseSamples phasors, std::span<const Segment> stretches,
                                  const Seams& seams, double reach, signal::Measure measure);

}  // namespace crowdspin::rhythms
