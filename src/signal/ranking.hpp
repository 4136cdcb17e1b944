#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "signal/gaps.hpp"

namespace crowdspin::signal {

/// A channel's observed values in order, and where each sample stands among them.
struct Distribution {
  Distribution() = default;
  Distribution(std::span<const double> values, Scale scale);

  /// The distinct values in ascending order, then NaN for the gaps.
  std::vector<double> levels;
  std::vector<float> standard_levels;
  /// The rank after each level's last.
  std::vector<std::uint32_t> level_end;
  /// The shares of the observed values that lie below each sample, and that equal it.
  std::vector<float> below;
  std::vector<float> tied;
};

/// One thread's workspace for giving a series the values of a distribution, rank for rank.
class Ranker {
 public:
  explicit Ranker(std::size_t samples);

  /// The level that each sample takes. `series` is in standard units; its gaps are overwritten.
  std::span<const std::uint32_t> match(std::span<float> series, std::span<const Gap> gaps,
                                       const Distribution& target);

 private:
  /// Samples with the ranks from `first_rank`, whose order is still to be found.
  struct Unsettled {
    std::uint32_t first_rank;
    std::uint32_t count;
  };

  void settle_by_bucket(std::span<const float> series, const Distribution& target);
  void settle_by_sorting(const Distribution& target);

  std::vector<std::uint32_t> levels_;
  std::vector<std::uint32_t> buckets_;
  std::vector<Unsettled> unsettled_;
  std::vector<std::uint64_t> keys_;
  std::size_t key_count_ = 0;
};

}  // namespace crowdspin::signal
