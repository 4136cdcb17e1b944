#include "flow/residual_ranks.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "crowdspin/core/series.hpp"
#include "crowdspin/flow/fit.hpp"
#include "crowdspin/signal/ranks.hpp"
#include "flow/scale.hpp"

namespace crowdspin::flow {
namespace {

std::uint32_t sample_of(std::uint64_t key) { return static_cast<std::uint32_t>(key); }

}  // namespace

Signal ranks_among_like(const Signal& residuals, const Signal& predicted, const Signal& used) {
  const hwy::Sorter sort;
  std::vector<std::uint64_t> keys;
  keys.reserve(used.size());
  for (std::size_t t = 0; t < used.size(); ++t) {
    if (used[t] > 0) keys.push_back(signal::sort_key(predicted[t], t));
  }
  sort(keys.data(), keys.size(), hwy::SortAscending());
  for (std::uint64_t& key : keys) key = signal::sort_key(residuals[sample_of(key)], sample_of(key));
  Signal ranks(used.size());
  const std::size_t strata = std::clamp<std::size_t>(keys.size() / 128, 1, 16);
  for (std::size_t stratum = 0; stratum < strata; ++stratum) {
    const std::size_t first = keys.size() * stratum / strata;
    const std::size_t size = keys.size() * (stratum + 1) / strata - first;
    sort(keys.data() + first, size, hwy::SortAscending());
    for (std::size_t k = 0; k < size; ++k) {
      ranks[sample_of(keys[first + k])] = (k + 0.5F) / size - 0.5F;
    }
  }
  return ranks;
}

std::vector<double> in_order_of(std::span<const double> values, const Signal& ranks) {
  const std::vector<double> sorted = sorted_values(values);
  std::vector<double> rearranged(values.size(), missing);
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (is_missing(ranks[t])) continue;
    const auto place = static_cast<std::size_t>((ranks[t] + 0.5) * sorted.size());
    rearranged[t] = sorted[std::min(place, sorted.size() - 1)];
  }
  return rearranged;
}

}  // namespace crowdspin::flow
