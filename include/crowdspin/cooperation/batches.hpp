#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "crowdspin/core/matrix.hpp"

namespace crowdspin::cooperation {

/// How replicas are packed into lanes. The replicas of one batch share a network, its defectors
/// and the order of picks. Batches share nothing, so errors come from the spread among batches.
class Batches {
 public:
  /// Fills the lanes as far as leaves 16 batches, or `at_least` if that is more.
  Batches(std::size_t replicas, std::size_t temperatures, std::size_t at_least = 0);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t replicas() const { return replicas_; }
  [[nodiscard]] std::size_t size(std::size_t batch) const {
    return replicas_ / count_ + (batch < replicas_ % count_ ? 1 : 0);
  }

 private:
  std::size_t replicas_;
  std::size_t count_;
};

/// Enough to fill the lanes of 32 batches, or of 256 where runs are short. An error is too small
/// when it misses a rare outcome, such as a late burst, and only more replicas cure that.
std::size_t default_replicas(std::size_t temperatures, std::uint64_t steps);

struct Estimates {
  std::vector<double> value;
  /// The standard error times t / 1.96, for Student's t, so that 1.96 errors each way are a 95%
  /// interval. NaN for one batch.
  std::vector<double> error;
};

using Statistics = std::function<std::vector<double>(std::span<const double> means)>;

/// Statistics of the means over all replicas, with errors from leaving out each batch in turn.
/// `batch_means` is [batch, quantity]. Without `statistics` they are those means themselves.
Estimates jackknife(const Batches& batches, const Matrix<double>& batch_means,
                    const Statistics& statistics = {});

/// How many errors an estimate must be from a value to differ from it at the two-sided 5% level,
/// when `tests` such comparisons are made (Bonferroni).
double errors_to_differ(const Batches& batches, std::size_t tests);

}  // namespace crowdspin::cooperation
