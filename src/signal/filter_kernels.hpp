#pragma once

#include <complex>
#include <span>

#include "signal/segments.hpp"

namespace crowdspin::signal {

/// The first missing sample at or after `from`, or the size.
std::size_t next_missing(std::span<const double> values, std::size_t from);

struct Moments {
  double count = 0;
  double sum = 0;
  double squares = 0;
};

/// Of the observed values minus `origin`.
Moments moments_about(std::span<const double> values, double origin);

/// Sample m of the result is even[m] / 2 + sum over k of taps[k] (odd[m + k] + odd[m - k - 1]).
/// It replaces `even`, whose length is a multiple of 16.
void apply_half_band(std::span<float> even, const float* odd, std::span<const float> taps);

/// Lane l of row r becomes record[l * segment_length + r].
void gather_rows(const float* record, std::size_t segment_length, std::span<Row> rows);

/// Sets the bits of out[r] whose lanes sum to `least` or more over `window` rows from rows[r].
void mark_moving_sums(const Row* rows, std::size_t window, float least, std::span<RowBits> out);

/// One output of a filter: the sum over k of taps[k] * rows[first_row + k].
struct FilterPoint {
  std::ptrdiff_t first_row;
  const std::complex<float>* taps;
};

struct FilterJob {
  const Row* rows;
  std::size_t channel_stride;  ///< In rows.
  std::size_t channels;
  std::size_t tap_count;
  std::span<const FilterPoint> points;
  /// Divides each output by sqrt(|output|^2 + silence^2), unless this is 0.
  float silence;
};

/// `out` is [channel, point].
void apply_filter(const FilterJob& job, ComplexRow* out);

}  // namespace crowdspin::signal
