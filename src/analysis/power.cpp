#include <algorithm>
#include <cmath>

#include "crowdspin/analysis/bands.hpp"
#include "crowdspin/core/parallel.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/signal/spectrum.hpp"

namespace crowdspin::analysis {
namespace {

/// A Gaussian mean of the power about `bin`, as wide as the line of a rhythm's episodes.
double power_about(std::span<const double> amplitudes, double bin) {
  const double width = std::max(1.0, 0.04 * bin);
  const double end = std::min<double>(amplitudes.size(), bin + 3 * width);
  double power = 0;
  double weights = 0;
  for (auto k = static_cast<std::size_t>(std::max(1.0, bin - 3 * width)); k < end; ++k) {
    const double distance = (k - bin) / width;
    const double weight = std::exp(-distance * distance / 2);
    power += weight * amplitudes[k] * amplitudes[k];
    weights += weight;
  }
  return power / weights;
}

}  // namespace

std::vector<double> mean_power(const Matrix<double>& values, std::span<const double> periods) {
  Matrix<double> power(values.rows(), periods.size());
  parallel_for(values.rows(), [&](std::size_t c) {
    const std::vector<double> amplitudes = signal::amplitude_spectrum(values.row(c));
    for (std::size_t i = 0; i < periods.size(); ++i) {
      power(c, i) = power_about(amplitudes, values.columns() / periods[i]);
    }
    const double usual = mean(power.row(c));
    for (double& value : power.row(c)) value = usual > 0 ? value / usual : 0;
  });
  std::vector<double> means(periods.size());
  for (std::size_t i = 0; i < periods.size(); ++i) means[i] = mean(power.column(i));
  return means;
}

}  // namespace crowdspin::analysis
