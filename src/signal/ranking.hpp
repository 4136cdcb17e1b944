#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "signal/gaps.hpp"

namespace crowdspin::signal {

/// A channel's values in order, and where each sample stands among them.
struct Distribution {
  Distribution() = default;
  Distribution(std::span<const double> values, Scale scale);

  std::vector<double> sorted;  ///< Missing values come last.
  std::vector<float> standard_sorted;
  std::size_t distinct = 0;
  /// The shares of the observed values that lie below each sample, and that equal it.
  std::vector<float> below;
  std::vector<float> tied;
};

/// One thread's workspace for giving a series the values of a distribution, rank for rank.
class Ranker {
 public:
  explicit Ranker(std::size_t samples);

  /// For each sample, a place in `target.sorted` that holds the value of the sample's rank.
  /// `series` is in standard units; its gaps are overwritten.
  std::span<const std::uint32_t> match(std::span<float> series, std::span<const Gap> gaps,
                                       const Distribution& target);

 private:
  /// Samples with the ranks from `first_rank`, whose order is still to be found.
  struct Unsettled {
    std::uint32_t first_rank;
    std::uint32_t count;
  };

  /// Returns the number of keys that are left for sorting.
  std::size_t settle_by_bucket(std::span<const float> series, std::span<const double> sorted);
  void settle_by_sorting(std::size_t keys);

  std::vector<std::uint32_t> places_;
  std::vector<std::uint32_t> buckets_;
  std::vector<Unsettled> unsettled_;
  std::vector<std::uint64_t> keys_;
};

}  // namespace crowdspin::signal
