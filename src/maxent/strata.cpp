#include "crowdspin/maxent/strata.hpp"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <optional>

namespace crowdspin::maxent {
namespace {

enum Exit : std::uint8_t { raising, lowering, mirroring };

/// A measurement of ln P(to) - ln P(from).
struct Balance {
  int from;
  int to;
  double difference;
  double variance;
};

/// The variance of the logarithm of a mean chance.
double log_variance(const Stratum& stratum, Exit move) {
  const double sum = stratum.exits[move];
  return std::max(stratum.squared_exits[move] / (sum * sum) - 1 / stratum.count, 0.0) +
         0.1 / stratum.count;
}

std::optional<Balance> balance_of(const Strata& strata, int from, Exit out, int to, Exit back) {
  const Stratum& a = strata[from];
  const Stratum& b = strata[to];
  if (!(a.count > 0.5 && b.count > 0.5 && a.exits[out] > 0 && b.exits[back] > 0)) return {};
  return Balance{from, to, std::log(a.exits[out] / a.count) - std::log(b.exits[back] / b.count),
                 log_variance(a, out) + log_variance(b, back)};
}

/// A mean that a few states decide can be off by far more than its variance says.
bool mirrors_freely(const Stratum& stratum) {
  return stratum.count >= 100 && log_variance(stratum, mirroring) * stratum.count < 5 &&
         stratum.exits[mirroring] > 1e-20 * stratum.count;
}

std::vector<Balance> balances_of(const Strata& strata) {
  const int spins = static_cast<int>(strata.size()) - 1;
  std::vector<Balance> balances;
  double slope = 0;
  for (int up = 0; up < spins; ++up) {
    // Across a stratum that no chain has seen, the last slope goes on.
    balances.push_back(
        balance_of(strata, up, raising, up + 1, lowering).value_or(Balance{up, up + 1, slope, 10}));
    slope = balances.back().difference;
    if (2 * up >= spins || !mirrors_freely(strata[up]) || !mirrors_freely(strata[spins - up]))
      continue;
    balances.push_back(balance_of(strata, up, mirroring, spins - up, mirroring).value());
  }
  return balances;
}

}  // namespace

double normalize_logs(std::vector<double>& logs) {
  const double top = std::ranges::max(logs);
  double sum = 0;
  for (const double value : logs) sum += std::exp(value - top);
  const double total = top + std::log(sum);
  for (double& value : logs) value -= total;
  return total;
}

// Weighted least squares on all balances, with the first stratum tied to zero.
std::vector<double> log_shares(const Strata& strata) {
  const auto size = static_cast<Eigen::Index>(strata.size());
  std::vector<Eigen::Triplet<double>> terms{{0, 0, 1}};
  Eigen::VectorXd pulls = Eigen::VectorXd::Zero(size);
  for (const auto& [from, to, difference, variance] : balances_of(strata)) {
    terms.insert(terms.end(),
                 {{from, from, 1 / variance}, {to, to, 1 / variance}, {to, from, -1 / variance}});
    pulls[to] += difference / variance;
    pulls[from] -= difference / variance;
  }
  Eigen::SparseMatrix<double> normal(size, size);
  normal.setFromTriplets(terms.begin(), terms.end());
  const Eigen::VectorXd solution =
      Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(normal).solve(pulls);
  std::vector<double> logs(solution.begin(), solution.end());
  normalize_logs(logs);
  return logs;
}

}  // namespace crowdspin::maxent
