#include "maxent/whitening.hpp"

#include <cmath>

namespace crowdspin::maxent {

Whitening::Whitening(const Fit& fit, std::span<const double> moments, double samples)
    : means_(moments.begin(), moments.begin() + fit.model.spins), scales_(moments.size()) {
  const std::size_t spins = fit.model.spins;
  const double floor = std::max(fit.ridge, 1 / samples);
  for (std::size_t k = parameter_count(spins); k < moments.size(); ++k) {
    scales_[k] = 1 / std::sqrt(moments[k] + floor);
  }
  for (std::size_t i = 0; i < spins; ++i) {
    const double a = means_[i];
    scales_[i] = 1 / std::sqrt(1 - a * a + floor);
    for (std::size_t j = 0; j < i; ++j) {
      const double b = means_[j];
      const std::size_t pair = pair_index(spins, i, j);
      const double covariance = moments[pair] - a * b;
      const double excess = std::max(covariance * (4 * a * b - covariance), 0.0);
      const double variance = (1 - a * a) * (1 - b * b) + excess;
      scales_[pair] = 1 / std::sqrt(variance + floor * (1 + a * a + b * b) + fit.coupling_ridge);
    }
  }
}

std::vector<double> Whitening::to_parameters(std::span<const double> move) const {
  const std::size_t spins = means_.size();
  std::vector<double> change(move.size());
  for (std::size_t k = 0; k < move.size(); ++k) change[k] = scales_[k] * move[k];
  for (std::size_t i = 1, pair = spins; i < spins; ++i) {
    double shift = 0;
    for (std::size_t j = 0; j < i; ++j, ++pair) {
      shift += change[pair] * means_[j];
      change[j] -= change[pair] * means_[i];
    }
    change[i] -= shift;
  }
  return change;
}

std::vector<double> Whitening::to_gradient(std::vector<double> gradient) const {
  const std::size_t spins = means_.size();
  for (std::size_t i = 1, pair = spins; i < spins; ++i) {
    for (std::size_t j = 0; j < i; ++j, ++pair) {
      gradient[pair] -= means_[j] * gradient[i] + means_[i] * gradient[j];
    }
  }
  for (std::size_t k = 0; k < gradient.size(); ++k) gradient[k] *= scales_[k];
  return gradient;
}

}  // namespace crowdspin::maxent
