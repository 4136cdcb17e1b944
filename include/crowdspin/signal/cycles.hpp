#pragma once

#include <span>

#include "crowdspin/core/random.hpp"

namespace crowdspin::signal {

/// A record cut into cycles of one length, which need not be a whole number of samples.
struct WholeCycles {
  double length = 1;

  /// How many a record holds.
  [[nodiscard]] std::size_t repeats(std::size_t samples) const;
  /// The first sample of cycle number `index`.
  [[nodiscard]] std::size_t start(std::size_t index) const;

  /// Rotates the whole cycles of `out`'s length by a random number of them, so that each sample
  /// keeps its place in the cycle. They come from `moving`, and the samples after them from `rest`,
  /// where they stay. Returns the offset in samples.
  std::size_t rotate(std::span<const double> moving, std::span<const double> rest,
                     const RandomKey& key, std::span<double> out) const;
};

}  // namespace crowdspin::signal
