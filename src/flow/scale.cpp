#include "flow/scale.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>

#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/rhythms/robust.hpp"
#include "crowdspin/signal/ranks.hpp"

namespace crowdspin::flow {
namespace {

std::vector<double> distinct_values(std::span<const double> values) {
  std::vector<double> distinct = sorted_values(values);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  return distinct;
}

/// The sizes of the steps from each sample to the next.
std::vector<double> step_sizes(std::span<const double> values) {
  std::vector<double> steps;
  for (std::size_t t = 1; t < values.size(); ++t) {
    if (!is_missing(values[t] - values[t - 1]))
      steps.push_back(std::abs(values[t] - values[t - 1]));
  }
  return steps;
}

}  // namespace

std::vector<double> sorted_values(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::erase_if(sorted, is_missing);
  hwy::Sorter()(sorted.data(), sorted.size(), hwy::SortAscending());
  return sorted;
}

bool standardize(std::span<double> values) {
  double low = INFINITY;
  double high = -INFINITY;
  for (const double x : values) {
    low = std::min(low, x);
    high = std::max(high, x);
  }
  if (!(high > low)) return false;
  // Within the range first, so that no square overflows or vanishes.
  for (double& x : values) x = (x / 2 - low / 2) / (high / 2 - low / 2);
  const double centre = rhythms::observed_mean(values);
  std::vector<double> squares(values.size());
  std::ranges::transform(values, squares.begin(),
                         [=](double x) { return (x - centre) * (x - centre); });
  const double spread = std::sqrt(rhythms::observed_mean(squares));
  for (double& x : values) x = (x - centre) / spread;
  return true;
}

double steady_the_spread(std::span<double> values, std::size_t least_block) {
  if (std::ranges::any_of(values, [](double x) { return x < 0; })) return 1;
  const std::size_t block = std::max({least_block, values.size() / 64, std::size_t{14}});
  std::vector<double> levels;
  std::vector<double> spreads;
  for (std::size_t begin = 0; begin + block <= values.size(); begin += block) {
    const double spread = mean(step_sizes(values.subspan(begin, block)));
    if (!(spread > 0)) continue;
    levels.push_back(std::log(rhythms::observed_mean(values.subspan(begin, block))));
    spreads.push_back(std::log(spread));
  }
  constexpr double least_swell = 5;
  if (levels.size() < 8 || quantile(levels, 0.9) - quantile(levels, 0.1) < std::log(least_swell)) {
    return 1;
  }
  const double power =
      std::round(2 - 2 * std::clamp(fit_line(levels, spreads).slope, 0.0, 1.0)) / 2;
  if (power == 1) return 1;
  // A zero counts as a fraction of the quietest level, or of the least count.
  const std::vector<double> distinct = distinct_values(values);
  const double least =
      std::max(distinct[distinct[0] > 0 ? 0 : 1], std::exp(quantile(levels, 0.1)) / 10);
  for (double& x : values) x = power == 0 ? std::log1p(x / least) : std::sqrt(x / least + 0.375);
  return power;
}

void pull_in_outliers(std::span<double> values) {
  // Among the distinct values, so that rare events are no outliers.
  const std::vector<double> distinct = distinct_values(values);
  if (distinct.empty()) return;
  const std::size_t beyond = (distinct.size() + 100) / 200;
  const double low = distinct[beyond];
  const double high = distinct[distinct.size() - 1 - beyond];
  for (double& x : values) x = std::clamp(x, low - (high - low), high + (high - low));
}

void take_normal_scores(std::span<double> values) {
  const std::vector<double> ranks = signal::centred_ranks(values);
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (!is_missing(values[t])) values[t] = normal_quantile(0.5 + ranks[t]);
  }
}

double quantum_of(std::span<const double> values) {
  std::vector<double> steps = step_sizes(values);
  const auto all = static_cast<double>(steps.size());
  const auto ties = static_cast<double>(std::erase(steps, 0.0));
  return ties == 0 || steps.empty() ? 0 : quantile(std::move(steps), 0.5) * std::sqrt(ties / all);
}

}  // namespace crowdspin::flow
