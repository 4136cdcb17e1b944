#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/core/matrix.hpp"
#include "crowdspin/core/random.hpp"
#include "crowdspin/maxent/patterns.hpp"

namespace crowdspin::maxent {

/// Spins over time, held as their distinct patterns and the pattern of each sample.
class Spins {
 public:
  static constexpr std::uint32_t left_out = ~std::uint32_t{0};

  Spins() = default;
  /// `states` holds words_for(spins) words for each sample. A sample is left out where `valid`
  /// is 0; an empty `valid` keeps all.
  Spins(std::size_t spins, std::span<const std::uint64_t> states,
        std::span<const std::uint8_t> valid = {});
  /// `values` is [spin, sample]: +1, -1, or 0, which leaves the whole sample out.
  explicit Spins(const Matrix<std::int8_t>& values);

  [[nodiscard]] std::size_t spins() const { return patterns_.spins(); }
  /// With the samples that are left out.
  [[nodiscard]] std::size_t length() const { return pattern_of_sample_.size(); }
  [[nodiscard]] const Patterns& patterns() const { return patterns_; }

  /// How often the state differs between neighbouring samples that are both kept.
  [[nodiscard]] std::size_t transitions() const;
  /// The samples that are worth one independent sample, at least 1: (1 + r) / (1 - r), where r is
  /// the spins' pooled autocorrelation at lag 1.
  [[nodiscard]] double correlation_time() const;
  /// For a bootstrap: the best length for a first-order autoregression (Politis and White 2004),
  /// but no less than the cube root of the samples, in case of longer memory.
  [[nodiscard]] std::size_t block_length() const;
  /// The pattern of each sample that is kept.
  [[nodiscard]] std::vector<std::uint32_t> kept() const;
  /// A circular block bootstrap of the kept samples.
  [[nodiscard]] Patterns resample(std::size_t block_length, const RandomKey& key) const;

  /// Spreads one value for each pattern over the samples.
  template <class T>
  [[nodiscard]] std::vector<T> by_sample(const std::vector<T>& by_pattern, T absent) const {
    std::vector<T> values(length());
    for (std::size_t t = 0; t < length(); ++t) {
      values[t] = pattern_of_sample_[t] == left_out ? absent : by_pattern[pattern_of_sample_[t]];
    }
    return values;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(patterns_, pattern_of_sample_);
  }

 private:
  Patterns patterns_;
  std::vector<std::uint32_t> pattern_of_sample_;
};

}  // namespace crowdspin::maxent
