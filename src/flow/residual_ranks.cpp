#include "flow/residual_ranks.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>

#include "crowdspin/core/series.hpp"
#include "crowdspin/flow/fit.hpp"

namespace crowdspin::flow {
namespace {

/// Sorts as the value does, and then as the sample, which is its lower half.
std::uint64_t key_of(float value, std::uint32_t sample) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t ordered = bits ^ ((bits >> 31) != 0 ? ~0U : 1U << 31);
  return std::uint64_t{ordered} << 32 | sample;
}

std::uint32_t sample_of(std::uint64_t key) { return static_cast<std::uint32_t>(key); }

}  // namespace

Signal ranks_among_like(const Signal& residuals, const Signal& predicted, const Signal& used) {
  const hwy::Sorter sort;
  std::vector<std::uint64_t> keys;
  keys.reserve(used.size());
  for (std::size_t t = 0; t < used.size(); ++t) {
    if (used[t] > 0) keys.push_back(key_of(predicted[t], t));
  }
  sort(keys.data(), keys.size(), hwy::SortAscending());
  for (std::uint64_t& key : keys) key = key_of(residuals[sample_of(key)], sample_of(key));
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
  std::vector<double> sorted(values.begin(), values.end());
  std::erase_if(sorted, is_missing);
  hwy::Sorter()(sorted.data(), sorted.size(), hwy::SortAscending());
  std::vector<double> rearranged(values.size(), missing);
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (is_missing(ranks[t])) continue;
    const auto place = static_cast<std::size_t>((ranks[t] + 0.5) * sorted.size());
    rearranged[t] = sorted[std::min(place, sorted.size() - 1)];
  }
  return rearranged;
}

}  // namespace crowdspin::flow
