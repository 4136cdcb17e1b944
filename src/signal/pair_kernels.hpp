#pragma once

#include <cstdint>
#include <span>

#include "crowdspin/signal/locking.hpp"
#include "signal/segments.hpp"

namespace crowdspin::signal {

/// The phasors that one block of a sparse sweep sums. Other sweeps take them one by one.
inline constexpr std::size_t long_hop = 4;

/// The most channels that go through their windows with another together.
inline constexpr std::size_t most_partners = 4;

/// Sliding windows over the phasors of a channel and of its partners, which are consecutive
/// channels. Window k spans `points` phasors from k * hop.
struct PairWindows {
  const ComplexRow* phasors;  ///< [channel, point]
  std::size_t channel;
  std::size_t first_partner;
  std::size_t partners;
  std::size_t points;  ///< A multiple of `hop`.
  std::size_t hop;     ///< 1 or `long_hop`.
  std::size_t count;
  ComplexRow* scratch;  ///< For `points` rows a partner.
  Measure measure = Measure::locking;

  [[nodiscard]] std::size_t channel_stride() const { return (count - 1) * hop + points; }
};

struct Selection {
  std::size_t usable = 0;
  std::size_t selected = 0;
};

/// Writes to `out` the squared locking of the usable windows in which it is `least` or more.
/// `usable` is [channel, window], and `out` has room for `count + 1` rows a partner.
Selection select_windows(const PairWindows& windows, const RowBits* usable, float least,
                         float* out);

/// Counts each squared locking in its bin. Overwrites `squares` and up to a row after them.
void add_to_bins(std::span<float> squares, std::span<std::int64_t> histogram);

/// A sample's place between the centres of a window and the next.
struct Between {
  std::uint32_t window;
  float fraction;
};

/// Writes the squared locking as [partner, window]. The hop is 1.
void square_windows(const PairWindows& windows, Row* out);

/// Marks the samples at which the interpolated `squares` are `least` or more.
void mark_locked(const Row* squares, std::span<const Between> samples, float least, RowBits* out);

}  // namespace crowdspin::signal
