#include "signal/reference.hpp"

#include <fftw3.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::signal::reference {

std::vector<Complex> dft(std::vector<Complex> values, int sign) {
  auto* data = reinterpret_cast<fftw_complex*>(values.data());
  fftw_plan plan =
      fftw_plan_dft_1d(static_cast<int>(values.size()), data, data, sign, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  return values;
}

std::vector<Complex> morlet(std::span<const double> values, double period, double width,
                            std::size_t padded) {
  std::vector<Complex> series(padded);
  const double centre = mean(values);
  for (std::size_t t = 0; t < values.size(); ++t) series[t] = values[t] - centre;
  std::vector<Complex> spectrum = dft(series, -1);
  for (std::size_t k = 0; k < padded; ++k) {
    const double distance = 2 * std::numbers::pi * width * (period * k / padded - 1);
    const bool positive = k > 0 && k <= padded / 2;
    spectrum[k] *= positive && distance < 30 ? std::exp(-distance * distance / 2) / padded : 0;
  }
  series = dft(spectrum, 1);
  series.resize(values.size());
  return series;
}

std::vector<bool> active(std::span<const double> values, const LockingSettings& settings) {
  std::vector<bool> result(values.size(), true);
  if (std::ranges::min(values) < 0) return result;
  const double overall = mean(values);
  const auto window = static_cast<std::ptrdiff_t>(settings.activity_window);
  for (std::ptrdiff_t t = 0; t < std::ssize(values); ++t) {
    double sum = 0;
    for (std::ptrdiff_t u = t - window / 2; u < t - window / 2 + window; ++u) {
      sum += u >= 0 && u < std::ssize(values) ? values[u] : overall;
    }
    result[t] = sum / window >= settings.activity_level * overall;
  }
  return result;
}

Matrix<double> locking(const Matrix<double>& data, double period, const LockingSettings& settings) {
  const std::size_t samples = data.columns();
  const std::size_t padded =
      std::bit_ceil(samples + static_cast<std::size_t>(8 * period * settings.wavelet_width));
  std::vector<std::vector<Complex>> phasors;
  std::vector<std::vector<bool>> masks;
  for (std::size_t channel = 0; channel < data.rows(); ++channel) {
    phasors.push_back(morlet(data.row(channel), period, settings.wavelet_width, padded));
    for (Complex& z : phasors.back()) z /= std::sqrt(std::norm(z));
    masks.push_back(active(data.row(channel), settings));
  }

  // The outermost sample on each side counts by the share of it that the window covers.
  const double window = settings.window_cycles * period;
  const auto half = static_cast<std::size_t>(std::ceil(window / 2 - 0.5));
  const double edge = window / 2 + 0.5 - half;
  Matrix<double> result(data.rows() * (data.rows() - 1) / 2, samples, missing);
  std::vector<Complex> sums(samples + 1);
  for (std::size_t i = 0, pair = 0; i < data.rows(); ++i) {
    for (std::size_t j = i + 1; j < data.rows(); ++j, ++pair) {
      for (std::size_t t = 0; t < samples; ++t) {
        sums[t + 1] = sums[t] + phasors[i][t] * std::conj(phasors[j][t]);
      }
      for (std::size_t t = half; t + half < samples; ++t) {
        const Complex inner = sums[t + half] - sums[t - half + 1];
        const Complex outer = sums[t + half + 1] - sums[t - half];
        if (masks[i][t] && masks[j][t]) {
          result(pair, t) = std::sqrt(std::norm(inner + edge * (outer - inner))) / window;
        }
      }
    }
  }
  return result;
}

}  // namespace crowdspin::signal::reference
