#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "crowdspin/core/matrix.hpp"

namespace crowdspin {

/// (1 + surrogates at least as large) / (1 + surrogates). An observation of NaN gives 1.
double surrogate_p_value(double observed, std::span<const double> surrogates);

/// Puts the tests of a family on one scale, on which their largest is the maximum statistic.
struct StandardScale {
  std::vector<double> centre;
  std::vector<double> spread;

  [[nodiscard]] double score(std::size_t test, double value) const {
    return (value - centre[test]) / spread[test];
  }
  [[nodiscard]] double value_at(std::size_t test, double standard_score) const {
    return centre[test] + standard_score * spread[test];
  }
  /// Of `value_of(test)` over all tests. NaN never counts as large.
  template <class ValueOf>
  [[nodiscard]] double largest_score(const ValueOf& value_of) const {
    double largest = -INFINITY;
    // std::max keeps its first argument when the second is NaN.
    for (std::size_t test = 0; test < centre.size(); ++test) {
      largest = std::max(largest, score(test, value_of(test)));
    }
    return largest;
  }
};

/// Each surrogate's largest score, against which any one test is corrected for its family.
struct MaximumNull {
  std::vector<double> largest_scores;

  [[nodiscard]] double p_value(double score) const {
    return surrogate_p_value(score, largest_scores);
  }
  /// The score that a test must exceed to be significant; infinite with too few surrogates.
  [[nodiscard]] double critical_score(double level) const;

  /// For surrogates that rotate a series but never by a short way. The short rotations are the ones
  /// that resemble the data: where the data score high by chance, up to half of them score higher
  /// still. Without them p is too small by up to half of their `share`. So that part of the scores,
  /// the lowest, gives way to scores above the highest, spread as the tail of a Gumbel
  /// distribution. Only an effect far beyond all surrogates exceeds these too.
  void allow_for_undrawn(double share);
};

struct FamilyTest {
  std::vector<double> score;  ///< On the family's standard scale.
  MaximumNull null;
  std::vector<double> p_value;  ///< Corrected for the family.
  std::vector<double> null_mean;
  std::vector<double> effect;  ///< From that mean, in standard deviations; NaN without spread.
};

/// Upper-tail tests, corrected by the maximum statistic. `surrogates` is [surrogate, test].
///
/// Each test is standardized by the mean and deviation of the data and its surrogates together, so
/// that the data is one more row and the level is exact. NaN never counts as large.
/// `undrawn_share` is for surrogates that leave out short rotations; see `allow_for_undrawn`.
template <class Real>
FamilyTest test_family(std::span<const double> observed, const Matrix<Real>& surrogates,
                       double undrawn_share = 0);

/// Corrects the p-values of families, each tested on the same surrogates, for each other. Their
/// maxima are put on one scale first, so that a family with long tails does not hide the others.
/// None may have an `undrawn_share`, which reorders its surrogates.
void correct_across(std::span<FamilyTest> families);

/// The fewest surrogates with which a p-value can reach `level`.
std::size_t surrogates_needed(double level);

}  // namespace crowdspin
