#include "crowdspin/rhythms/significance.hpp"

#include <algorithm>
#include <cmath>

namespace crowdspin::rhythms {
namespace {

/// Puts the p-values of `members`, corrected among themselves, in their places.
template <class Real>
void correct_among(std::span<const std::size_t> members, std::span<const double> observed,
                   const Matrix<Real>& surrogates, std::span<double> p_value) {
  std::vector<double> chosen(members.size());
  Matrix<Real> null(surrogates.rows(), members.size());
  for (std::size_t m = 0; m < members.size(); ++m) {
    chosen[m] = observed[members[m]];
    for (std::size_t s = 0; s < null.rows(); ++s) null(s, m) = surrogates(s, members[m]);
  }
  const FamilyTest test = test_family(chosen, null);
  for (std::size_t m = 0; m < members.size(); ++m) p_value[members[m]] = test.p_value[m];
}

}  // namespace

FamilyTest test_link_rates(std::span<const double> rates, const Matrix<float>& surrogates,
                           std::span<const std::size_t> given_bands) {
  FamilyTest test = test_family(rates, surrogates);
  if (!given_bands.empty()) {
    std::ranges::fill(test.p_value, NAN);
    correct_among(given_bands, rates, surrogates, test.p_value);
  }
  return test;
}

DependentTest test_dependent(std::span<const double> observed,
                             std::span<const Matrix<double>> nulls,
                             std::span<const double> band_p_value, double level) {
  std::vector<std::size_t> eligible;
  for (std::size_t finding = 0; finding < observed.size(); ++finding) {
    if (band_p_value[finding] <= level && !std::isnan(observed[finding]))
      eligible.push_back(finding);
  }
  DependentTest result{.p_value = {band_p_value.begin(), band_p_value.end()},
                       .own_p_value = std::vector<double>(observed.size()),
                       .effect = std::vector<double>(observed.size(), NAN)};
  for (const Matrix<double>& null : nulls) {
    FamilyTest test = test_family(observed, null);
    correct_among(eligible, observed, null, test.p_value);
    for (std::size_t finding = 0; finding < observed.size(); ++finding) {
      result.own_p_value[finding] = std::max(result.own_p_value[finding], test.p_value[finding]);
      result.p_value[finding] = std::max(result.p_value[finding], test.p_value[finding]);
      result.effect[finding] = std::fmin(result.effect[finding], test.effect[finding]);
    }
  }
  return result;
}

}  // namespace crowdspin::rhythms
