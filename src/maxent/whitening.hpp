#pragma once

#include <span>
#include <vector>

#include "crowdspin/maxent/fit.hpp"

namespace crowdspin::maxent {

/// Coordinates in which the likelihood is about equally curved in all directions: the weights of
/// (s_i - m_i) and (s_i - m_i)(s_j - m_j), each scaled by its deviation in the data. Without the
/// centring, rarely active spins make every coupling nearly the same direction as two fields.
class Whitening {
 public:
  /// The least curvature is the fit's ridge, or that of one sample.
  Whitening(const Fit& fit, std::span<const double> moments, double samples);

  /// The change of parameters that a move in these coordinates stands for.
  [[nodiscard]] std::vector<double> to_parameters(std::span<const double> move) const;
  /// A gradient with respect to the parameters, in these coordinates.
  [[nodiscard]] std::vector<double> to_gradient(std::vector<double> gradient) const;

 private:
  std::vector<double> means_;
  std::vector<double> scales_;
};

}  // namespace crowdspin::maxent
