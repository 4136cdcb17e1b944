#include "crowdspin/rhythms/significance.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/collect.hpp"

namespace crowdspin::rhythms {
namespace {

/// Puts the p-values of `members`, corrected among themselves, in their places.
void correct_among(const std::vector<std::size_t>& members, std::span<const double> observed,
                   const NullValues& null, std::span<double> p_value) {
  const FamilyTest test =
      test_family(each(members, [&](std::size_t member) { return observed[member]; }),
                  pick_columns(null.values, members), null.undrawn_share);
  for (std::size_t m = 0; m < members.size(); ++m) p_value[members[m]] = test.p_value[m];
}

}  // namespace

DependentTest test_dependent(std::span<const double> observed, std::span<const NullValues> nulls,
                             std::span<const double> band_p_value, double level) {
  std::vector<std::size_t> eligible;
  for (std::size_t finding = 0; finding < observed.size(); ++finding) {
    if (band_p_value[finding] <= level && !std::isnan(observed[finding]))
      eligible.push_back(finding);
  }
  DependentTest result{.p_value = {band_p_value.begin(), band_p_value.end()},
                       .own_p_value = std::vector<double>(observed.size()),
                       .effect = std::vector<double>(observed.size(), NAN)};
  for (const NullValues& null : nulls) {
    FamilyTest test = test_family(observed, null.values, null.undrawn_share);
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
