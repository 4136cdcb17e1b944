#include "signal/ranking.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "crowdspin/core/series.hpp"
#include "signal/spectrum_kernels.hpp"

namespace crowdspin::signal {
namespace {

/// Buckets divide the values within this many deviations evenly. The outermost take the rest.
constexpr float bucket_range = 4;
constexpr std::size_t bucket_count = 4096;
constexpr std::uint32_t no_level = std::numeric_limits<std::uint32_t>::max();

/// Orders as the value does, and holds the sample in its lower half.
std::uint64_t sort_key(float value, std::size_t sample) {
  const auto bits = std::bit_cast<std::int32_t>(value);
  const auto ordered = static_cast<std::uint32_t>(bits ^ ((bits >> 31) | INT32_MIN));
  return std::uint64_t{ordered} << 32 | sample;
}

template <class Key>
void sort_ascending(std::span<Key> keys) {
  thread_local const hwy::Sorter sorter;
  sorter(keys.data(), keys.size(), hwy::SortAscending());
}

}  // namespace

Distribution::Distribution(std::span<const double> values, Scale scale)
    : below(values.size() + spare_room), tied(values.size() + spare_room) {
  std::vector<double> sorted;
  std::ranges::remove_copy_if(values, std::back_inserter(sorted), is_missing);
  sort_ascending(std::span(sorted));
  for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
    if (rank + 1 < sorted.size() && sorted[rank + 1] == sorted[rank]) continue;
    levels.push_back(sorted[rank]);
    level_end.push_back(rank + 1);
  }
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (is_missing(values[t])) continue;
    const std::size_t level = std::ranges::lower_bound(levels, values[t]) - levels.begin();
    const double first_rank = level > 0 ? level_end[level - 1] : 0;
    below[t] = static_cast<float>(first_rank / sorted.size());
    tied[t] = static_cast<float>((level_end[level] - first_rank) / sorted.size());
  }
  levels.push_back(missing);
  level_end.push_back(values.size());
  for (const double level : levels) {
    standard_levels.push_back(static_cast<float>(scale.standardize(level)));
  }
}

Ranker::Ranker(std::size_t samples)
    : levels_(samples + spare_room), buckets_(bucket_count), keys_(samples) {}

std::span<const std::uint32_t> Ranker::match(std::span<float> series, std::span<const Gap> gaps,
                                             const Distribution& target) {
  // Gaps rank last, and so stay gaps.
  for (const auto [begin, end] : gaps) {
    std::fill(series.begin() + begin, series.begin() + end, std::numeric_limits<float>::max());
  }
  if (target.levels.size() < bucket_count / 8 && series.size() > bucket_count / 2) {
    settle_by_bucket(series, target);
  } else {
    key_count_ = series.size();
    for (std::size_t t = 0; t < series.size(); ++t) keys_[t] = sort_key(series[t], t);
    unsettled_ = {{0, static_cast<std::uint32_t>(series.size())}};
  }
  settle_by_sorting(target);
  return std::span(levels_).first(series.size());
}

/// Counts have few distinct values. So most buckets lie within one level, and need no sorting.
void Ranker::settle_by_bucket(std::span<const float> series, const Distribution& target) {
  const std::span<std::uint32_t> levels = std::span(levels_).first(series.size());
  const std::span<std::uint32_t> buckets = buckets_;
  find_buckets(series, bucket_range, bucket_count, levels.data());
  std::ranges::fill(buckets, 0);
  for (const std::uint32_t bucket : levels) ++buckets[bucket];

  unsettled_.clear();
  std::uint32_t rank = 0;
  std::uint32_t level = 0;
  for (std::uint32_t& bucket : buckets) {
    if (rank == series.size()) break;
    const std::uint32_t count = bucket;
    while (target.level_end[level] <= rank) ++level;
    bucket = rank + count <= target.level_end[level] ? level : no_level;
    if (bucket == no_level) unsettled_.push_back({rank, count});
    rank += count;
  }

  std::size_t keys = 0;
  for (std::size_t t = 0; t < series.size(); ++t) {
    levels[t] = buckets[levels[t]];
    if (levels[t] == no_level) keys_[keys++] = sort_key(series[t], t);
  }
  key_count_ = keys;
}

void Ranker::settle_by_sorting(const Distribution& target) {
  sort_ascending(std::span(keys_).first(key_count_));
  const std::uint64_t* key = keys_.data();
  std::uint32_t level = 0;
  for (const auto [first_rank, count] : unsettled_) {
    while (target.level_end[level] <= first_rank) ++level;
    for (std::uint32_t rank = first_rank; rank < first_rank + count; ++rank) {
      levels_[static_cast<std::uint32_t>(*key++)] = level;
      level += target.level_end[level] == rank + 1;
    }
  }
}

}  // namespace crowdspin::signal
