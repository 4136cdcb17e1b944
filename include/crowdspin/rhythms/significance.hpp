#pragma once

#include <span>
#include <vector>

#include "crowdspin/core/matrix.hpp"
#include "crowdspin/core/p_value.hpp"

namespace crowdspin::rhythms {

/// Surrogates' values [surrogate, finding], and the share of their rotations that is not drawn.
struct NullValues {
  Matrix<double> values;
  double undrawn_share = 0;
};

/// Findings that rest on bands: a pair or a heat-capacity excess on one, a flow on two.
struct DependentTest {
  /// The largest of `own_p_value` and the p-values of the bands.
  std::vector<double> p_value;
  /// The largest over the nulls. Findings on significant bands are corrected among themselves, and
  /// the others over all findings.
  std::vector<double> own_p_value;
  std::vector<double> effect;  ///< The smallest over the nulls, in their standard deviations.
};

/// `band_p_value` has the largest p-value of each finding's bands.
DependentTest test_dependent(std::span<const double> observed, std::span<const NullValues> nulls,
                             std::span<const double> band_p_value, double level);

}  // namespace crowdspin::rhythms
