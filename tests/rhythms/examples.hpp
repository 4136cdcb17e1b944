#pragma once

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

}  // namespace crowdspin::testing
