#include "crowdspin/signal/spectrum.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "signal/fourier.hpp"
#include "signal/gaps.hpp"

namespace crowdspin::signal {
namespace {

/// The transform of `values` about their mean, padded with zeros to `length`.
Fourier<double> transform_centred(std::span<const double> values, std::size_t length) {
  Fourier<double> transform(length);
  standardize(values, {.mean = scale_of(values).mean}, find_gaps(values), transform.series());
  transform.forward();
  return transform;
}

}  // namespace

std::vector<double> amplitude_spectrum(std::span<const double> values) {
  Fourier<double> transform = transform_centred(values, values.size());
  std::vector<double> amplitudes(transform.spectrum().size());
  std::ranges::transform(transform.spectrum(), amplitudes.begin(),
                         [](std::complex<double> z) { return std::sqrt(std::norm(z)); });
  return amplitudes;
}

double spectral_error(std::span<const double> data, std::span<const double> surrogate) {
  double distance = 0;
  double length = 0;
  for (std::size_t k = 0; k < data.size(); ++k) {
    distance += (surrogate[k] - data[k]) * (surrogate[k] - data[k]);
    length += data[k] * data[k];
  }
  return length > 0 ? std::sqrt(distance / length) : 0;
}

std::vector<double> autocovariance(std::span<const double> values) {
  const std::size_t length = std::bit_ceil(2 * values.size());
  Fourier<double> transform = transform_centred(values, length);
  for (std::complex<double>& z : transform.spectrum()) z = std::norm(z) / length / values.size();
  transform.inverse();
  const std::span lags = transform.series().first(values.size());
  return {lags.begin(), lags.end()};
}

}  // namespace crowdspin::signal
