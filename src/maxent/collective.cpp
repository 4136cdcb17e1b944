#include "maxent/collective.hpp"

#include <Eigen/Cholesky>

#include "crowdspin/maxent/strata.hpp"

namespace crowdspin::maxent {
namespace {

using Eigen::VectorXd;

Eigen::Index direction_of(std::size_t spins, std::size_t parameter) {
  const std::size_t pairwise = parameter_count(spins);
  return static_cast<Eigen::Index>(parameter < spins      ? 0
                                   : parameter < pairwise ? 1
                                                          : 2 + parameter - pairwise);
}

/// ln sum_K P_K exp(terms_K . x) - pull . x + stiffness . x^2 / 2
struct CollectiveLoss {
  VectorXd log_shares;
  Eigen::MatrixXd terms;  ///< [stratum, direction]
  VectorXd pull;
  VectorXd stiffness;

  /// Also gives the strata's probabilities at x.
  double at(const VectorXd& x, VectorXd& shares) const {
    const VectorXd exponents = log_shares + terms * x;
    const double top = exponents.maxCoeff();
    shares = (exponents.array() - top).max(-200).exp();
    const double sum = shares.sum();
    shares /= sum;
    return top + std::log(sum) - pull.dot(x) + x.dot(stiffness.cwiseProduct(x)) / 2;
  }

  /// By Newton's method.
  [[nodiscard]] VectorXd lowest_point() const {
    VectorXd x = VectorXd::Zero(pull.size());
    VectorXd shares;
    double loss = at(x, shares);
    for (int iteration = 0; iteration < 200; ++iteration) {
      const VectorXd means = terms.transpose() * shares;
      const VectorXd descent = pull - means - stiffness.cwiseProduct(x);
      const Eigen::MatrixXd spread =
          shares.cwiseSqrt().asDiagonal() * (terms.rowwise() - means.transpose());
      Eigen::MatrixXd hessian = spread.transpose() * spread;
      hessian.diagonal() += stiffness;
      VectorXd move = hessian.ldlt().solve(descent);
      if (!(move.dot(descent) > 1e-11)) break;
      for (int halving = 0;
           halving < 80 && !(at(x + move, shares) < loss - 0.1 * move.dot(descent)); ++halving)
        move /= 2;
      x += move;
      loss = at(x, shares);
    }
    return x;
  }
};

}  // namespace

CollectiveShift::CollectiveShift(const Fit& fit, const Moments& target,
                                 const std::vector<double>& log_shares)
    : parameters(target.size()) {
  const std::size_t spins = fit.model.spins;
  const auto strata = static_cast<Eigen::Index>(spins + 1);
  const Eigen::Index size = fit.model.has_potential() ? 2 + strata : 2;
  CollectiveLoss loss{VectorXd::Map(log_shares.data(), strata), Eigen::MatrixXd::Zero(strata, size),
                      VectorXd::Zero(size), VectorXd::Constant(size, 1e-12)};
  for (Eigen::Index up = 0; up < strata; ++up) {
    const auto [spin, pair] = stratum_means(spins, up);
    loss.terms(up, 0) = spin * static_cast<double>(spins);
    loss.terms(up, 1) = pair * static_cast<double>(parameter_count(spins) - spins);
    if (size > 2) loss.terms(up, 2 + up) = 1;
  }
  for (std::size_t k = 0; k < target.size(); ++k) {
    loss.pull[direction_of(spins, k)] += target[k] - fit.ridge_on(k) * fit.model.parameters[k];
    loss.stiffness[direction_of(spins, k)] += fit.ridge_on(k);
  }
  const VectorXd best = loss.lowest_point();
  for (std::size_t k = 0; k < target.size(); ++k) parameters[k] = best[direction_of(spins, k)];
  const VectorXd gains = loss.terms * best;
  log_weights.assign(gains.begin(), gains.end());
}

}  // namespace crowdspin::maxent
