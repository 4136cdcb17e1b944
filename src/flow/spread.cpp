#include "flow/spread.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/statistics.hpp"
#include "crowdspin/rhythms/robust.hpp"
#include "crowdspin/signal/profile.hpp"

namespace crowdspin::flow {
namespace {

/// Twice the size that a hundredth of the residuals exceed: 5 deviations if they are normal.
double outlier_size(const Signal& residuals, const Signal& used) {
  std::vector<double> sizes;
  const std::size_t stride = residuals.size() / 2048 | 1;
  for (std::size_t t = 0; t < residuals.size(); t += stride) {
    if (used[t] > 0) sizes.push_back(std::abs(residuals[t]));
  }
  return sizes.empty() ? 0 : 2 * quantile(std::move(sizes), 0.99);
}

/// Twice the negative normal log-likelihood of a square, on average over some of them.
double misfit(std::span<const double> squares, std::span<const double> variances) {
  double sum = 0;
  double count = 0;
  for (std::size_t t = 0; t < squares.size(); t += squares.size() / 2048 | 1) {
    if (is_missing(squares[t])) continue;
    sum += std::log(static_cast<float>(variances[t])) + squares[t] / variances[t];
    ++count;
  }
  return sum / count;
}

/// The `usual` variances, raised or lowered by how the squares before each compared with theirs.
/// Later ones are not used, since they hold the residual that is to be weighed.
std::vector<double> following(std::span<const double> squares, std::span<const double> usual,
                              double memory) {
  constexpr double least = 0.02;
  std::vector<double> variances(squares.size());
  const double share = 1 / memory;
  double recent = 1;
  for (std::size_t t = 0; t < squares.size(); ++t) {
    variances[t] = usual[t] * (least + (1 - least) * recent);
    if (!is_missing(squares[t])) recent = (1 - share) * recent + share * squares[t] / usual[t];
  }
  return variances;
}

}  // namespace

Signal expected_spread(const Signal& residuals, const Signal& used, double quantum,
                       const Schedule& schedule) {
  const double largest = std::max(outlier_size(residuals, used), 2 * quantum);
  std::vector<double> squares(schedule.segments.back().end);
  for (std::size_t t = 0; t < squares.size(); ++t) {
    const double size = std::min<double>(std::abs(residuals[t]), largest);
    squares[t] = used[t] > 0 ? size * size + quantum * quantum / 12 : missing;
  }
  Signal spread(residuals.size(), 1);
  const double overall = rhythms::observed_mean(squares);
  if (!(overall > 0)) return spread;
  for (double& square : squares) square *= 1 / overall;

  std::vector<double> best(squares.size(), 1);
  constexpr double clear_gain = 0.03;
  double to_beat = misfit(squares, best) - clear_gain;
  const auto consider = [&](std::vector<double> variances) {
    const double own = misfit(squares, variances);
    if (own >= to_beat) return;
    to_beat = own;
    best = std::move(variances);
  };
  // A profile of few repeats would fit the very residuals that it is to weigh.
  if (schedule.repeats.size() >= Schedule::fewest_repeats) {
    // In roots, whose quiet hours the noise of the busy ones does not swamp.
    std::vector<double> sizes(squares.size());
    std::ranges::transform(squares, sizes.begin(), [](double x) { return std::sqrt(x); });
    const double usual = rhythms::observed_mean(sizes);
    std::vector<double> profile = signal::repeated_profile(sizes, schedule.repeats);
    for (double& x : profile) x = std::pow(std::max(x / usual, 0.2), 2);
    const double scale = 1 / mean(profile);
    for (double& x : profile) x *= scale;
    consider(std::move(profile));
  }
  const std::vector<double> usual = best;
  for (const double memory : {16, 64, 256}) consider(following(squares, usual, memory));
  std::ranges::transform(best, spread.begin(), [](float x) { return std::sqrt(x); });
  return spread;
}

Signal residual_weights(const Signal& residuals, const Signal& used, double quantum,
                        const Schedule& schedule) {
  const Signal spread = expected_spread(residuals, used, quantum, schedule);
  Signal scaled(residuals.size());
  std::ranges::transform(residuals, spread, scaled.begin(), std::divides());
  const auto largest = static_cast<float>(outlier_size(scaled, used));
  const auto event = static_cast<float>(2 * quantum);
  Signal weights(residuals.size());
  for (std::size_t t = 0; t < weights.size(); ++t) {
    const float limit = std::max({largest * spread[t], event, 1e-6F});
    weights[t] = used[t] / spread[t] * limit / std::max(limit, std::abs(residuals[t]));
  }
  return weights;
}

}  // namespace crowdspin::flow
