#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/rhythms/bands.hpp"
#include "crowdspin/core/parallel.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/signal/spectrum.hpp"

namespace crowdspin::rhythms {
namespace {

/// A Gaussian over the bins of a spectrum, as wide as the line of a rhythm's episodes.
class LineShape {
 public:
  LineShape(double bin, std::size_t bins) {
    const double width = std::max(1.0, 0.04 * bin);
    first_ = static_cast<std::size_t>(std::max(1.0, bin - 3 * width));
    for (std::size_t k = first_; k < std::min<double>(bins, bin + 3 * width); ++k) {
      const double distance = (k - bin) / width;
      weights_.push_back(std::exp(-distance * distance / 2));
    }
    total_ = std::reduce(weights_.begin(), weights_.end());
  }

  [[nodiscard]] double power(std::span<const double> amplitudes) const {
    return std::transform_reduce(weights_.begin(), weights_.end(), amplitudes.begin() + first_, 0.0,
                                 std::plus(),
                                 [](double weight, double a) { return weight * a * a; }) /
           total_;
  }

 private:
  std::size_t first_;
  std::vector<double> weights_;
  double total_;
};

}  // namespace

std::vector<double> mean_power(const Matrix<double>& values, std::span<const double> periods) {
  std::vector<LineShape> lines;
  for (const double period : periods) {
    lines.emplace_back(values.columns() / period, values.columns() / 2 + 1);
  }
  Matrix<double> power(values.rows(), periods.size());
  parallel_for(values.rows(), [&](std::size_t c) {
    const std::vector<double> amplitudes = signal::amplitude_spectrum(values.row(c));
    for (std::size_t i = 0; i < periods.size(); ++i) power(c, i) = lines[i].power(amplitudes);
    const double usual = mean(power.row(c));
    for (double& value : power.row(c)) value = usual > 0 ? value / usual : 0;
  });
  std::vector<double> means(periods.size());
  for (std::size_t i = 0; i < periods.size(); ++i) means[i] = mean(power.column(i));
  return means;
}

}  // namespace crowdspin::rhythms
