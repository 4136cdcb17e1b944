#pragma once

#include <span>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/information/symbols.hpp"

namespace crowdspin::information {

/// The null of a flow: the source is delayed by a random time, around a circle, which keeps its
/// autocorrelation and parts it from the target.
///
/// A delay is never so short that a real dependence, in either direction or without delay, comes
/// back into the range of the lags, where it would pass for chance and hide all other flows. On a
/// small circle half of all delays are drawn even so.
struct Rotations {
  std::size_t circle;
  std::size_t longest_lag;
  std::size_t step = 1;  ///< Delays are multiples of this, such as whole days.

  [[nodiscard]] std::size_t draw(const RandomKey& key) const;
  /// The share of all delays that resemble the data; see `MaximumNull::allow_for_undrawn`.
  [[nodiscard]] double undrawn_share() const;
};

/// Each channel, with its gaps, rotated by its own delay within each segment.
std::vector<Symbols> shifted_sources(std::span<const Symbols> sources, std::size_t longest_lag,
                                     const RandomKey& key,
                                     std::span<const std::size_t> boundaries = {},
                                     std::size_t step = 1);

}  // namespace crowdspin::information
