#pragma once

#include "maxent/method.hpp"

namespace crowdspin::maxent {

/// The best change of a fit's parameters among those that only reweight its strata: the same amount
/// on every field, the same on every coupling, and the potential. The likelihood is far from
/// quadratic in these directions, but the strata's probabilities alone give it exactly.
struct CollectiveShift {
  CollectiveShift(const Fit& fit, const Moments& target, const std::vector<double>& log_shares);

  std::vector<double> parameters;
  std::vector<double> log_weights;  ///< What it adds to -E in each stratum.
};

/// The mean spin and the mean product of a pair, in a stratum.
inline std::array<double, 2> stratum_means(std::size_t spins, std::size_t up) {
  const auto n = static_cast<double>(spins);
  const double sum = 2 * static_cast<double>(up) - n;
  return {sum / n, (sum * sum - n) / std::max(n * (n - 1), 1.0)};
}

}  // namespace crowdspin::maxent
