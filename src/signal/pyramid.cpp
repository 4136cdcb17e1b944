#include "signal/pyramid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "signal/filter_kernels.hpp"

namespace crowdspin::signal {
namespace {

constexpr std::size_t half_band_taps = 32;
/// How far the smoothed record reaches past its ends, in samples of any level.
constexpr std::size_t tail = 2 * half_band_taps;

/// The odd taps of a sinc under a Kaiser window. It passes up to 0.215 cycles a sample and stops
/// from 0.285, each to 2e-7.
std::array<float, half_band_taps> half_band_filter() {
  constexpr double beta = 14;
  std::array<float, half_band_taps> taps{};
  for (std::size_t k = 0; k < taps.size(); ++k) {
    const double offset = 2.0 * k + 1;
    const double along = offset / (2 * half_band_taps);
    const double window =
        std::cyl_bessel_i(0, beta * std::sqrt(1 - along * along)) / std::cyl_bessel_i(0, beta);
    taps[k] = static_cast<float>((k % 2 == 0 ? window : -window) / (std::numbers::pi * offset));
  }
  return taps;
}

}  // namespace

Pyramid::Pyramid(std::size_t channels, std::size_t samples, const std::vector<std::size_t>& margins)
    : channels_(channels) {
  const std::size_t coarsest = margins.size() - 1;
  const std::size_t block = segment_count << coarsest;
  std::size_t length = ((samples + block - 1) / block) << coarsest;
  odd_samples_.resize(length * segment_count / 2 + 2 * (tail + half_band_taps) + segment_count);
  for (const std::size_t margin : margins) {
    const std::size_t padding = std::max({margin, length * segment_count / 2 + 1, 4 * tail});
    levels_.push_back({length, margin, padding,
                       std::vector<float>(length * segment_count + 2 * padding),
                       std::vector<Row>(margin > 0 ? channels * (length + 2 * margin) : 0)});
    length /= 2;
  }
}

void Pyramid::halve(const Level& fine, Level& coarse) {
  static const std::array<float, half_band_taps> taps = half_band_filter();
  const std::size_t count = coarse.length * segment_count + 2 * tail;
  const std::span even = std::span(coarse.record).subspan(coarse.padding - tail, count);
  float* odd = odd_samples_.data();
  const float* source = &fine.record[fine.padding - 2 * tail];
  const float* odd_source = source - 2 * half_band_taps + 1;
  for (std::size_t m = 0; m < count; ++m) even[m] = source[2 * m];
  for (std::size_t m = 0; m < count + 2 * half_band_taps; ++m) odd[m] = odd_source[2 * m];
  apply_half_band(even, odd + half_band_taps, taps);
}

void Pyramid::load(std::size_t channel, std::span<const double> values, Scale scale,
                   std::span<const Gap> gaps) {
  standardize(values, scale, gaps, std::span(levels_[0].record).subspan(levels_[0].padding));
  for (std::size_t k = 0; k < levels_.size(); ++k) {
    Level& level = levels_[k];
    if (k > 0) halve(levels_[k - 1], level);
    if (level.margin == 0) continue;
    gather_rows(&level.record[level.padding - level.margin], level.length,
                std::span(level.rows).subspan(channel * channel_stride(k), channel_stride(k)));
  }
}

void Pyramid::gather_last(std::size_t before, std::span<Row> rows) const {
  const Level& level = levels_.front();
  gather_rows(&level.record[level.padding - before], level.length, rows);
}

}  // namespace crowdspin::signal
