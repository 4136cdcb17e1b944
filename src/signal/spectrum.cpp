#include "crowdspin/signal/spectrum.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/magnitude.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"
#include "signal/fourier.hpp"
#include "signal/gaps.hpp"

namespace crowdspin::signal {

std::vector<double> amplitude_spectrum(std::span<const double> values) {
  const Scale scale = scale_of(values);
  Fourier<float> transform(values.size());
  standardize(values, scale, find_gaps(values), transform.series());
  transform.forward();
  std::vector<double> amplitudes(transform.spectrum().size());
  std::ranges::transform(transform.spectrum(), amplitudes.begin(), [&](std::complex<float> z) {
    return scale.deviation * std::sqrt(z.real() * z.real() + z.imag() * z.imag());
  });
  return amplitudes;
}

double spectral_error(std::span<const double> data, std::span<const double> surrogate) {
  const double factor = std::ldexp(1.0, -magnitude_of(data));
  double distance = 0;
  double length = 0;
  for (std::size_t k = 0; k < data.size(); ++k) {
    distance += std::pow(factor * (surrogate[k] - data[k]), 2);
    length += std::pow(factor * data[k], 2);
  }
  return length > 0 ? std::sqrt(distance / length) : 0;
}

double lag_one_autocorrelation(std::span<const double> values) {
  const Scale scale = scale_of(values);
  double sum = 0;
  for (std::size_t t = 1; t < values.size(); ++t) {
    sum += scale.standardize(values[t - 1]) * scale.standardize(values[t]);
  }
  return sum / values.size();
}

std::vector<double> without_lines(std::span<const double> values, double longest) {
  // In noise, one bin in 250 has 8 times the median power. The parts are narrow enough to leave
  // the broader peak of a rhythm that comes and goes.
  constexpr double most_over_median = 8;
  constexpr std::size_t fewest_bins = 32;
  Fourier<double> transform(values.size());
  standardize(values, scale_of(values), find_gaps(values), transform.series());
  transform.forward();
  const std::span spectrum = transform.spectrum();
  for (auto first = static_cast<std::size_t>(values.size() / longest); first < spectrum.size();) {
    const std::span part = spectrum.subspan(
        first, std::min(std::max(first / 6, fewest_bins), spectrum.size() - first));
    std::vector<double> power;
    for (const std::complex<double> z : part) power.push_back(std::norm(z));
    const double most = most_over_median * quantile(power, 0.5);
    for (std::size_t k = 0; k < part.size(); ++k) {
      if (power[k] > most) part[k] *= std::sqrt(most / power[k]);
    }
    first += part.size();
  }
  transform.inverse();

  std::vector<std::pair<double, std::size_t>> order;
  std::vector<double> sorted;
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (is_missing(values[t])) continue;
    order.emplace_back(transform.series()[t], t);
    sorted.push_back(values[t]);
  }
  std::ranges::sort(order);
  std::ranges::sort(sorted);
  std::vector<double> rearranged(values.size(), missing);
  for (std::size_t rank = 0; rank < order.size(); ++rank)
    rearranged[order[rank].second] = sorted[rank];
  return rearranged;
}

}  // namespace crowdspin::signal
