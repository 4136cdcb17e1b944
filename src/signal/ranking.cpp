#include "signal/ranking.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "crowdspin/core/series.hpp"
#include "crowdspin/signal/ranks.hpp"
#include "signal/spectrum_kernels.hpp"

namespace crowdspin::signal {
namespace {

/// Buckets divide the values within this many deviations evenly. The outermost take the rest.
constexpr float bucket_range = 4;
constexpr std::size_t bucket_count = 4096;
constexpr std::uint32_t unsettled_bucket = std::numeric_limits<std::uint32_t>::max();

template <class Key>
void sort_ascending(std::span<Key> keys) {
  thread_local const hwy::Sorter sorter;
  sorter(keys.data(), keys.size(), hwy::SortAscending());
}

/// The place of `value` among ascending `levels`. It does not branch, so searches overlap.
std::size_t level_of(double value, std::span<const double> levels) {
  std::size_t level = 0;
  for (std::size_t left = levels.size(); left > 1; left -= left / 2) {
    level += static_cast<std::size_t>(levels[level + left / 2] <= value) * (left / 2);
  }
  return level;
}

}  // namespace

Distribution::Distribution(std::span<const double> values, Scale scale)
    : sorted(values.size(), missing),
      standard_sorted(values.size()),
      below(with_spare_room(values.size())),
      tied(below.size()) {
  const std::span observed(sorted.begin(),
                           std::ranges::remove_copy_if(values, sorted.begin(), is_missing).out);
  sort_ascending(observed);
  standardize<float>(sorted, scale, {}, standard_sorted);

  std::vector<double> levels;
  std::vector<double> shares_below{0};
  for (std::size_t rank = 1; rank <= observed.size(); ++rank) {
    if (rank < observed.size() && observed[rank] == observed[rank - 1]) continue;
    levels.push_back(observed[rank - 1]);
    shares_below.push_back(static_cast<double>(rank) / observed.size());
  }
  distinct = levels.size();
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (is_missing(values[t])) continue;
    const std::size_t level = level_of(values[t], levels);
    below[t] = static_cast<float>(shares_below[level]);
    tied[t] = static_cast<float>(shares_below[level + 1] - shares_below[level]);
  }
}

std::vector<double> centred_ranks(std::span<const double> values) {
  const Distribution distribution(values, {});
  std::vector<double> ranks(values.size());
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (!is_missing(values[t])) ranks[t] = distribution.below[t] + 0.5 * distribution.tied[t] - 0.5;
  }
  return ranks;
}

Ranker::Ranker(std::size_t samples)
    : places_(with_spare_room(samples)), buckets_(bucket_count), keys_(samples) {}

std::span<const std::uint32_t> Ranker::match(std::span<float> series, std::span<const Gap> gaps,
                                             const Distribution& target) {
  // Gaps rank last, and so stay gaps.
  for (const auto [begin, end] : gaps) {
    std::fill(series.begin() + begin, series.begin() + end, std::numeric_limits<float>::max());
  }
  if (target.distinct < bucket_count / 8 && series.size() > bucket_count / 2) {
    settle_by_sorting(settle_by_bucket(series, target.sorted));
  } else {
    for (std::size_t t = 0; t < series.size(); ++t) keys_[t] = sort_key(series[t], t);
    unsettled_ = {{0, static_cast<std::uint32_t>(series.size())}};
    settle_by_sorting(series.size());
  }
  return std::span(places_).first(series.size());
}

/// Counts have few distinct values. So most buckets take one value, and need no sorting.
std::size_t Ranker::settle_by_bucket(std::span<const float> series,
                                     std::span<const double> sorted) {
  const std::span<std::uint32_t> places = std::span(places_).first(series.size());
  const std::span<std::uint32_t> buckets = buckets_;
  find_buckets(series, bucket_range, bucket_count, places.data());
  std::ranges::fill(buckets, 0);
  for (const std::uint32_t bucket : places) ++buckets[bucket];

  unsettled_.clear();
  std::uint32_t rank = 0;
  std::uint32_t place = 0;  // Reused while the value stays the same, which spares the cache.
  for (std::uint32_t& bucket : buckets) {
    const std::uint32_t count = bucket;
    if (rank + count == 0) continue;
    bucket = place;
    if (sorted[rank + count - 1] != sorted[place]) {
      unsettled_.push_back({rank, count});
      bucket = unsettled_bucket;
      place = rank + count - 1;
    }
    rank += count;
  }

  std::size_t keys = 0;
  for (std::size_t t = 0; t < series.size(); ++t) {
    places[t] = buckets[places[t]];
    if (places[t] == unsettled_bucket) keys_[keys++] = sort_key(series[t], t);
  }
  return keys;
}

void Ranker::settle_by_sorting(std::size_t keys) {
  sort_ascending(std::span(keys_).first(keys));
  const std::uint64_t* key = keys_.data();
  for (const auto [first_rank, count] : unsettled_) {
    for (std::uint32_t rank = first_rank; rank < first_rank + count; ++rank) {
      places_[static_cast<std::uint32_t>(*key++)] = rank;
    }
  }
}

}  // namespace crowdspin::signal
