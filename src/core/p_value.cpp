#include "crowdspin/core/p_value.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "crowdspin/core/statistics.hpp"

namespace crowdspin {
namespace {

/// Welford's running mean and variance, which stay exact while all values are equal. It skips NaN.
struct RunningMoments {
  double count = 0;
  double centre = 0;
  double squares = 0;

  void add(double value) {
    if (std::isnan(value)) return;
    const double step = value - centre;
    centre += step / ++count;
    squares += step * (value - centre);
  }
  [[nodiscard]] double mean() const { return count > 0 ? centre : NAN; }
  [[nodiscard]] double deviation() const {
    return count > 1 ? std::sqrt(squares / (count - 1)) : NAN;
  }
};

}  // namespace

double surrogate_p_value(double observed, std::span<const double> surrogates) {
  if (std::isnan(observed)) return 1;
  // A tie that rounding has broken still counts, which errs towards a larger p.
  const double bar = observed - 1e-12 * std::abs(observed);
  const auto as_large = std::ranges::count_if(surrogates, [bar](double s) { return s >= bar; });
  return static_cast<double>(1 + as_large) / static_cast<double>(1 + surrogates.size());
}

double MaximumNull::critical_score(double level) const {
  std::vector<double> falling = largest_scores;
  std::ranges::sort(falling, std::greater());
  const auto allowed =
      static_cast<std::size_t>(level * static_cast<double>(falling.size() + 1) + 1e-9);
  return allowed == 0 ? INFINITY : falling[std::min(allowed, falling.size()) - 1];
}

void MaximumNull::allow_for_undrawn(double share) {
  std::ranges::sort(largest_scores);
  const std::span finite(std::ranges::upper_bound(largest_scores, -INFINITY), largest_scores.end());
  if (finite.size() < 2) return;
  const double highest = finite.back();
  const double tail = standard_deviation(finite) * std::sqrt(6.0) / std::numbers::pi;
  const double count = std::round(share / 2 * static_cast<double>(largest_scores.size()));
  for (std::size_t k = 0; static_cast<double>(k) < count; ++k) {
    largest_scores[k] = highest + tail * std::log(count / (static_cast<double>(k) + 0.5));
  }
}

template <class Real>
FamilyTest test_family(std::span<const double> observed, const Matrix<Real>& surrogates,
                       double undrawn_share) {
  const std::size_t tests = observed.size();
  std::vector<RunningMoments> moments(tests);
  for (std::size_t s = 0; s < surrogates.rows(); ++s) {
    for (std::size_t test = 0; test < tests; ++test) moments[test].add(surrogates(s, test));
  }

  FamilyTest result;
  StandardScale scale;
  for (std::size_t test = 0; test < tests; ++test) {
    RunningMoments& null = moments[test];
    result.null_mean.push_back(null.mean());
    result.effect.push_back(null.deviation() > 0 ? (observed[test] - null.mean()) / null.deviation()
                                                 : NAN);
    null.add(observed[test]);
    scale.centre.push_back(null.mean());
    scale.spread.push_back(null.deviation());
  }

  for (std::size_t s = 0; s < surrogates.rows(); ++s) {
    result.null.largest_scores.push_back(
        scale.largest_score([&](std::size_t test) { return surrogates(s, test); }));
  }
  if (undrawn_share > 0) result.null.allow_for_undrawn(undrawn_share);
  for (std::size_t test = 0; test < tests; ++test) {
    result.score.push_back(scale.score(test, observed[test]));
    result.p_value.push_back(result.null.p_value(result.score.back()));
  }
  return result;
}

template FamilyTest test_family(std::span<const double>, const Matrix<float>&, double);
template FamilyTest test_family(std::span<const double>, const Matrix<double>&, double);

void correct_across(std::span<FamilyTest> families) {
  // Quantiles, which one strong finding does not move. The data is again one more row.
  constexpr double least_spread = 0.25;
  StandardScale scale;
  for (const FamilyTest& family : families) {
    std::vector<double> largest = family.null.largest_scores;
    largest.push_back(-INFINITY);
    for (const double score : family.score) largest.back() = std::max(largest.back(), score);
    std::erase(largest, -INFINITY);
    scale.centre.push_back(quantile(largest, 0.9));
    scale.spread.push_back(std::max(least_spread, scale.centre.back() - quantile(largest, 0.5)));
  }
  MaximumNull joint;
  for (std::size_t s = 0; s < families.front().null.largest_scores.size(); ++s) {
    joint.largest_scores.push_back(
        scale.largest_score([&](std::size_t f) { return families[f].null.largest_scores[s]; }));
  }
  for (std::size_t f = 0; f < families.size(); ++f) {
    std::ranges::transform(families[f].score, families[f].p_value.begin(),
                           [&](double score) { return joint.p_value(scale.score(f, score)); });
  }
}

std::size_t surrogates_needed(double level) {
  return static_cast<std::size_t>(std::ceil(1 / level - 1e-9)) - 1;
}

}  // namespace crowdspin
