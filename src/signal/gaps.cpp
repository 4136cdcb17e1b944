#include "signal/gaps.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/magnitude.hpp"
#include "crowdspin/core/series.hpp"
#include "signal/filter_kernels.hpp"

namespace crowdspin::signal {
namespace {

Scale plain_scale(std::span<const double> values) {
  const auto first = std::ranges::find_if_not(values, is_missing);
  if (first == values.end()) return {};
  // Sums about one of the values lose little to cancellation, and are 0 for a constant channel.
  const Moments moments = moments_about(values, *first);
  const double offset = moments.sum / moments.count;
  return {*first + offset, std::sqrt(moments.squares / moments.count - offset * offset)};
}

}  // namespace

std::vector<Gap> find_gaps(std::span<const double> values) {
  std::vector<Gap> gaps;
  for (std::size_t t = next_missing(values, 0); t < values.size(); t = next_missing(values, t)) {
    const std::size_t begin = t;
    while (t < values.size() && is_missing(values[t])) ++t;
    gaps.push_back({begin, t});
  }
  return gaps;
}

Scale scale_of(std::span<const double> values) {
  Scale scale = plain_scale(values);
  // Squares may have overflowed or lost digits, which is rare enough to be worth a copy.
  if (!(scale.deviation > 1e-100 && scale.deviation < 1e100)) {
    std::vector<double> moderate(values.begin(), values.end());
    const int magnitude = remove_magnitude(moderate);
    scale = plain_scale(moderate);
    scale = {std::ldexp(scale.mean, magnitude), std::ldexp(scale.deviation, magnitude)};
  }
  return {scale.mean, scale.deviation > 0 ? scale.deviation : 1};
}

}  // namespace crowdspin::signal
