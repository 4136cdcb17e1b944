#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The record is cut into 16 equal segments, which the lanes of a vector work through side by side.
// So vectors are full for any number of channels, and no result depends on their width. A *row*
// holds the 16 values at one offset from the segments' starts.

namespace crowdspin::signal {

inline constexpr std::size_t segment_count = 16;

struct alignas(64) Row {
  float lanes[segment_count];
};

struct ComplexRow {
  Row real;
  Row imaginary;
};

/// One bit for each segment.
using RowBits = std::uint16_t;

/// Clears the samples from `begin` up to `end` in a record of one bit a sample.
void clear_samples(std::span<RowBits> rows, std::ptrdiff_t begin, std::ptrdiff_t end);

/// Writes the first `samples.size()` bits of such a record as bytes.
void unpack_samples(std::span<const RowBits> rows, std::span<std::uint8_t> samples);

}  // namespace crowdspin::signal
