#pragma once

#include <complex>
#include <vector>

#include "crowdspin/signal/surrogates.hpp"
#include "signal/gaps.hpp"
#include "signal/ranking.hpp"

namespace crowdspin::signal {

/// What the chosen method needs to know of one channel. Spectra are of standard units.
struct SourceChannel {
  std::span<const double> values;
  Scale scale;
  std::vector<Gap> gaps;
  Distribution distribution;                   ///< For `aaft`, `iaaft` and `truncated`.
  std::vector<std::complex<double>> spectrum;  ///< For `fourier` and `truncated`.
  std::vector<std::complex<float>> target;     ///< The spectrum that `iaaft` imposes.
};

struct SurrogateSource::State {
  SurrogateSettings settings;
  std::size_t samples;
  std::vector<SourceChannel> channels;
};

}  // namespace crowdspin::signal
