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
  /// Fills the lanes as far as leaves 8 batches, or `at_least` if that is more. With `own_groups`
  /// each batch draws a different network or different defectors, and there are 16 or more.
  Batches(std::size_t replicas, std::size_t temperatures, std::size_t at_least = 0,
          bool own_groups = false);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t replicas() const { return replicas_; }
  [[nodiscard]] std::size_t size(std::size_t batch) const {
    return replicas_ / count_ + (batch < replicas_ % count_ ? 1 : 0);
  }

  /// The 95% bound on the chance of an outcome that no replica showed: about 3 / replicas, or
  /// 3 / batches if the outcome could hang on the group that is drawn.
  [[nodiscard]] double unseen_chance() const;

 private:
  std::size_t replicas_;
  std::size_t count_;
  bool own_groups_;
};

/// Enough to fill the lanes of 32 batches, or of 256 where runs are short and groups small.
std::size_t default_replicas(std::size_t temperatures, std::uint64_t steps, std::size_t nodes);

struct Estimates {
  std::vector<double> value;
  /// Such that 1.96 errors each way are a 95% interval. NaN for one batch.
  std::vector<double> error;
  /// The plain spread of the batches, which `error` widens.
  std::vector<double> standard_error = {};

  static Estimates exact(std::vector<double> values);
  void append(const Estimates& more);
};

using Statistics = std::function<std::vector<double>(std::span<const double> means)>;

/// The first half of the means, each divided by its counterpart in the second half. NaN where that
/// is 0 but for rounding.
std::vector<double> ratios(std::span<const double> means);

/// Statistics of the means over all replicas, with errors from leaving out each batch in turn.
/// `batch_means` is [batch, quantity]. Without `statistics` they are those means themselves.
///
/// A row of `unseen` is what a replica could have given, though perhaps none did. The errors allow
/// for such replicas at the batches' `unseen_chance`.
Estimates jackknife(const Batches& batches, const Matrix<double>& batch_means,
                    const Matrix<double>& unseen = {}, const Statistics& statistics = {});

/// How many errors an estimate must be from a value to differ from it at the two-sided 5% level,
/// when `tests` such comparisons are made (Bonferroni).
double errors_to_differ(const Batches& batches, std::size_t tests);

}  // namespace crowdspin::cooperation
