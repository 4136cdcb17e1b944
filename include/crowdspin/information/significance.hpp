#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/core/p_value.hpp"

// A surrogate test of many entropies at once, in memory that does not grow with the surrogates.
// A pilot run of other surrogates puts all tests on one scale. Each surrogate then needs to keep
// only its largest score, and to add to sums that are integers, whose order does not matter.

namespace crowdspin::information {

/// Sums over surrogates, for each test.
class NullSums {
 public:
  static constexpr std::size_t per_test = 3;
  static constexpr std::size_t max_surrogates = 10'000'000;

  /// Adds one surrogate's entropies to `per_test` integers for each test.
  static void add(std::span<std::int64_t> sums, std::span<const double> surrogate,
                  std::span<const double> observed);

  NullSums(std::vector<std::int64_t> sums, std::size_t surrogates)
      : sums_(std::move(sums)), surrogates_(static_cast<double>(surrogates)) {}

  [[nodiscard]] std::size_t tests() const { return sums_.size() / per_test; }
  [[nodiscard]] double mean(std::size_t test) const;
  [[nodiscard]] double mean_root(std::size_t test) const;
  /// Not corrected for the other tests.
  [[nodiscard]] double p_value(std::size_t test) const;

 private:
  std::vector<std::int64_t> sums_;
  double surrogates_;
};

/// Standard scores of the square roots of entropies. Under the null an entropy is about a
/// chi-squared variable, and its root is nearly normal whatever the degrees of freedom.
class NullScale {
 public:
  NullScale(const NullSums& pilot, std::size_t samples);
  /// Without `of_roots`, for estimates that can be negative and are about normal as they are.
  NullScale(StandardScale scale, bool of_roots) : scale_(std::move(scale)), of_roots_(of_roots) {}

  /// An entropy of 0 has the lowest possible score.
  [[nodiscard]] double score(std::size_t test, double entropy) const;
  /// Of the tests from `first` on.
  [[nodiscard]] double largest_score(std::span<const double> entropies,
                                     std::size_t first = 0) const;
  [[nodiscard]] double entropy_at(std::size_t test, double standard_score) const;

 private:
  StandardScale scale_;
  bool of_roots_ = true;
};

}  // namespace crowdspin::information
