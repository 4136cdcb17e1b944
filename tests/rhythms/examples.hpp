#pragma once

#include <numbers>

#include "crowdspin/rhythms/cycle.hpp"
#include "crowdspin/signal/synthetic.hpp"

namespace crowdspin::testing {

inline Series synthetic_series(signal::SyntheticKind kind, std::size_t samples,
                               std::uint64_t seed = 1, std::vector<double> rhythms = {}) {
  signal::SyntheticSettings settings;
  settings.kind = kind;
  settings.channels = 8;
  settings.samples = samples;
  settings.rhythms.periods = std::move(rhythms);
  return signal::synthesize(settings, RandomKey(seed));
}

inline Series without_clock(Series series) {
  series.has_clock = series.has_dates = false;
  series.step = 1;
  return series;
}

inline rhythms::Cycle cycle_of(const Series& series) {
  return rhythms::choose_cycle(
      series,
      rhythms::find_steady_cycles(series.values, rhythms::calendar_periods(series), true, 0.05));
}

inline constexpr double two_pi = 2 * std::numbers::pi;

inline double sine(double time, double period, double phase = 0) {
  return std::sin(two_pi * time / period + phase);
}

/// A series of `value(channel, sample)`, which is called for one channel after another.
template <class Value>
Series series_from(std::size_t channels, std::size_t samples, Value value) {
  Series series;
  series.values = Matrix<double>(channels, samples);
  for (std::size_t c = 0; c < channels; ++c) {
    for (std::size_t t = 0; t < samples; ++t) series.values(c, t) = value(c, t);
  }
  return series;
}

/// Unit phasors at `angle(channel, point)`, and 0 where that is missing.
template <class Angle>
signal::PhaseSamples phasors_from(std::size_t channels, std::size_t points, Angle angle) {
  const Series angles = series_from(channels, points, angle);
  signal::PhaseSamples phasors{{channels, points}};
  for (std::size_t k = 0; k < channels * points; ++k) {
    const auto theta = static_cast<float>(angles.values.flat()[k]);
    if (!is_missing(theta)) phasors.values.flat()[k] = std::polar(1.0F, theta);
  }
  return phasors;
}

}  // namespace crowdspin::testing
