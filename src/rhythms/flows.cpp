#include "crowdspin/rhythms/flows.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/statistics.hpp"

namespace crowdspin::rhythms {
namespace {

void divide_by_largest(std::span<double> flows) {
  double largest = 0;
  for (const double flow : flows) largest = std::fmax(largest, flow);
  for (double& flow : flows) flow /= largest;
}

}  // namespace

std::vector<double> mean_over_lags(std::span<const double> entropies, std::size_t lags) {
  std::vector<double> flows(entropies.size() / lags);
  for (std::size_t pair = 0; pair < flows.size(); ++pair) {
    flows[pair] = mean(entropies.subspan(pair * lags, lags));
  }
  return flows;
}

FlowsByDistance flows_by_distance(std::span<const double> flows, std::size_t bands) {
  const Matrix<double> none(bands, std::max<std::size_t>(bands, 1) - 1, NAN);
  FlowsByDistance result{none, none};
  for (std::size_t source = 0; source < bands; ++source) {
    for (std::size_t target = 0; target < bands; ++target) {
      const double flow = flows[source * bands + target];
      if (target > source) result.upward(source, target - source - 1) = flow;
      if (target < source) result.downward(source, source - target - 1) = flow;
    }
    divide_by_largest(result.upward.row(source));
    divide_by_largest(result.downward.row(source));
  }
  return result;
}

std::vector<double> weaker_band(std::span<const double> band_p_value) {
  std::vector<double> p_value;
  for (const double source : band_p_value) {
    for (const double target : band_p_value) p_value.push_back(std::max(source, target));
  }
  return p_value;
}

}  // namespace crowdspin::rhythms
