#pragma once

#include "crowdspin/signal/synthetic.hpp"

namespace crowdspin::signal {

inline Matrix<double> white_noise(std::size_t channels, std::size_t samples) {
  Random random(RandomKey().child("noise"));
  Matrix<double> data(channels, samples);
  for (double& value : data.flat()) value = random.normal();
  return data;
}

inline Matrix<double> counts(SyntheticKind kind, std::size_t channels, std::size_t samples,
                             const PlantedRhythms& rhythms = {}) {
  return synthesize({kind, channels, samples, rhythms}, RandomKey()).values;
}

}  // namespace crowdspin::signal
