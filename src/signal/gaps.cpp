#include "signal/gaps.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/series.hpp"
#include "signal/filter_kernels.hpp"

namespace crowdspin::signal {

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
  const auto first = std::ranges::find_if_not(values, is_missing);
  if (first == values.end()) return {};
  // Sums about one of the values lose little to cancellation, and are 0 for a constant channel.
  const Moments moments = moments_about(values, *first);
  const double offset = moments.sum / moments.count;
  const double variance = moments.squares / moments.count - offset * offset;
  return {*first + offset, variance > 0 ? std::sqrt(variance) : 1};
}

}  // namespace crowdspin::signal
