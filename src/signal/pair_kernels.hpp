#pragma once

#include <cstdint>
#include <span>

#include "signal/segments.hpp"

namespace crowdspin::signal {

/// The phasors that one block of a sparse sweep sums. Other sweeps take them one by one.
inline constexpr std::size_t long_hop = 4;

/// Sliding windows over two channels' phasors: window k spans `points` of them from k * hop.
struct PairWindows {
  const ComplexRow* first;
  const ComplexRow* second;
  std::size_t points;  ///< A multiple of `hop`.
  std::size_t hop;     ///< 1 or `long_hop`.
  std::size_t count;
  ComplexRow* scratch;  ///< For `count + points` rows.
};

struct Selection {
  std::size_t usable = 0;
  std::size_t selected = 0;
};

/// Writes to `out` the squared locking of the usable windows in which it is `least` or more.
/// `out` has room for `count + 1` rows.
Selection select_windows(const PairWindows& windows, const RowBits* first_usable,
                         const RowBits* second_usable, float least, float* out);

/// Counts each squared locking in its bin. Overwrites `squares` and up to a row after them.
void add_to_bins(std::span<float> squares, std::span<std::int64_t> histogram);

/// A sample's place between the centres of a window and the next.
struct Between {
  std::uint32_t window;
  float fraction;
};

/// Marks the samples at which the interpolated squared locking is `least` or more.
/// `squares` has room for `count` rows.
void mark_locked(const PairWindows& windows, std::span<const Between> samples, float least,
                 Row* squares, RowBits* out);

}  // namespace crowdspin::signal
