#include "crowdspin/rhythms/robust.hpp"

#include <algorithm>

#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::rhythms {

double observed_mean(std::span<const double> values) {
  double sum = 0;
  double observed = 0;
  for (const double value : values) {
    if (is_missing(value)) continue;
    sum += value;
    ++observed;
  }
  return sum / observed;
}

std::vector<double> without_extremes(std::span<const double> values) {
  constexpr double extreme_share = 0.002;
  std::vector<double> result(values.begin(), values.end());
  const double low = quantile(result, extreme_share);
  const double high = quantile(result, 1 - extreme_share);
  for (double& value : result) {
    if (!is_missing(value))
      value = high > low ? std::clamp((value - low) / (high - low), 0.0, 1.0) : 0;
  }
  const double centre = observed_mean(result);
  for (double& value : result) value -= centre;
  return result;
}

}  // namespace crowdspin::rhythms
