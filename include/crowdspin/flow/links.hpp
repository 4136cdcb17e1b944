#pragma once

#include "crowdspin/flow/fit.hpp"

namespace crowdspin::flow {

/// A source that was chosen for a target, given all else that was.
struct Link {
  std::size_t source;
  std::size_t target;
  std::size_t lag;  ///< The one with the best evidence.
  double evidence;
  /// What is left of it given the source's recent level, if that tells more than the chosen lags
  /// do. A slow driver that both channels follow leaves nothing.
  double sharp_evidence;
  double bits;
  Signal local_bits;

  /// It is spread over the source's recent past, and no one lag stands for it.
  [[nodiscard]] bool is_diffuse() const { return sharp_evidence < evidence / 5; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(source, target, lag, evidence, sharp_evidence, bits, local_bits);
  }
};

/// `chosen` has the conditions of every target.
std::vector<Link> weigh_links(const Record& record, std::size_t target,
                              const std::vector<std::vector<Variable>>& chosen, const Lags& lags);

/// A residual as the test of dependence without delay needs it.
struct ResidualSpectra {
  ResidualSpectra() = default;
  ResidualSpectra(const Residual& residual, std::size_t circle);

  std::array<Transformed, 3> parts;  ///< Its value, and the place and the size of its rank.
  std::array<signal::Correlator::Spectrum, 3> expected_squares;
};

/// That two residuals depend on each other, with the second delayed by each offset of the circle.
std::vector<float> joint_evidence(const ResidualSpectra& first, const ResidualSpectra& second,
                                  signal::Correlator& correlator);

double rank_correlation(const Residual& first, const Residual& second);

/// P-values that a dependence is larger from the source to the target than the other way.
struct Direction {
  double at_lag = 1;
  double of_level = 1;  ///< For the source's recent mean, up to that lag.
};

/// Channels that pick up one source at once each help to predict the other, as two noisy readings
/// of it. But then they do so alike: their covariance is the same at a lag and at its negative
/// (Haufe et al. 2013).
Direction test_direction(const Record& record, Variable source, std::size_t target);

}  // namespace crowdspin::flow
