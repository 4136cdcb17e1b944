#pragma once

#include <span>
#include <vector>

#include "crowdspin/core/matrix.hpp"
#include "crowdspin/core/p_value.hpp"

namespace crowdspin::rhythms {

/// Tests the link rate at every period against `surrogates` [surrogate, period]. The family is
/// `given_bands`, or all periods if the bands were chosen from the data; p is NaN outside it.
FamilyTest test_link_rates(std::span<const double> rates, const Matrix<float>& surrogates,
                           std::span<const std::size_t> given_bands);

/// Findings that rest on bands: a heat-capacity excess on one, a flow on two.
struct DependentTest {
  /// The largest of `own_p_value` and the p-values of the bands.
  std::vector<double> p_value;
  /// The largest over the nulls. Findings on significant bands are corrected among themselves, and
  /// the others over all findings.
  std::vector<double> own_p_value;
  std::vector<double> effect;  ///< The smallest over the nulls, in their standard deviations.
};

/// Each null is [surrogate, finding]. `band_p_value` has the largest p-value of each finding's
/// bands.
DependentTest test_dependent(std::span<const double> observed,
                             std::span<const Matrix<double>> nulls,
                             std::span<const double> band_p_value, double level);

}  // namespace crowdspin::rhythms
