#include "crowdspin/core/p_value.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/statistics.hpp"

namespace crowdspin {
namespace {

std::vector<double> without_nan(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

}  // namespace

double surrogate_p_value(double observed, std::span<const double> surrogates) {
  if (std::isnan(observed)) return 1;
  // A tie that rounding has broken still counts, which errs towards a larger p.
  const double bar = observed - 1e-12 * std::abs(observed);
  const auto as_large = std::ranges::count_if(surrogates, [bar](double s) { return s >= bar; });
  return static_cast<double>(1 + as_large) / static_cast<double>(1 + surrogates.size());
}

FamilyTest test_family(std::span<const double> observed, const Matrix<double>& surrogates) {
  FamilyTest result;
  std::vector<double> observed_scores;
  std::vector<double> largest_scores(surrogates.rows(), -INFINITY);
  for (std::size_t test = 0; test < observed.size(); ++test) {
    const std::vector<double> null = surrogates.column(test);
    std::vector<double> known = without_nan(null);
    const double null_mean = mean(known);
    const double null_deviation = standard_deviation(known);
    result.uncorrected_p.push_back(surrogate_p_value(observed[test], null));
    result.null_mean.push_back(null_mean);
    result.null_deviation.push_back(null_deviation);
    result.effect.push_back(null_deviation > 0 ? (observed[test] - null_mean) / null_deviation
                                               : NAN);

    if (!std::isnan(observed[test])) known.push_back(observed[test]);
    const double centre = mean(known);
    const double spread = standard_deviation(known);
    observed_scores.push_back((observed[test] - centre) / spread);
    for (std::size_t s = 0; s < null.size(); ++s) {
      largest_scores[s] = std::fmax(largest_scores[s], (null[s] - centre) / spread);
    }
  }
  for (const double score : observed_scores) {
    result.p_value.push_back(surrogate_p_value(score, largest_scores));
  }
  return result;
}

std::size_t surrogates_needed(double level) {
  return static_cast<std::size_t>(std::ceil(1 / level - 1e-9)) - 1;
}

}  // namespace crowdspin
