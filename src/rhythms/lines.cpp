#include "crowdspin/rhythms/lines.hpp"

#include <algorithm>
#include <array>
#include <boost/math/distributions/fisher_f.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/parallel.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/rhythms/robust.hpp"
#include "crowdspin/signal/spectrum.hpp"

namespace crowdspin::rhythms {
namespace {

/// The deviation of the smoothing, relative to the frequency, and what it tells apart.
constexpr double line_width = 0.08;
constexpr double resolved_ratio = 1.3;

/// A periodogram that can be read, smoothed, at any period.
class SmoothSpectrum {
 public:
  SmoothSpectrum(std::vector<double> periodogram, std::size_t samples)
      : periodogram_(std::move(periodogram)), samples_(samples) {}

  [[nodiscard]] double at(double period) const {
    const double bin = samples_ / period;
    const double width = width_at(period);
    const double end = std::min<double>(periodogram_.size(), bin + 3 * width);
    double sum = 0;
    double weights = 0;
    for (auto k = static_cast<std::size_t>(std::max(1.0, bin - 3 * width)); k < end; ++k) {
      // Near enough a Gaussian, and without its call.
      const double distance = (k - bin) / (3 * width);
      const double root = std::max(0.0, 1 - distance * distance);
      sum += root * root * root * periodogram_[k];
      weights += root * root * root;
    }
    return sum / weights;
  }

  /// The places among `periods` of the lines.
  [[nodiscard]] std::vector<std::size_t> lines(std::span<const double> periods,
                                               std::span<const double> power) const {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < periods.size(); ++i) {
      const bool is_top = (i == 0 || power[i] > power[i - 1]) &&
                          (i + 1 == periods.size() || power[i] >= power[i + 1]);
      if (is_top && stands_out(periods[i], power[i])) {
        const double centre = centre_of(periods[i]);
        places.push_back(std::ranges::min_element(periods, {},
                                                  [centre](double period) {
                                                    return std::abs(std::log(period / centre));
                                                  }) -
                         periods.begin());
      }
    }
    places.erase(std::unique(places.begin(), places.end()), places.end());
    return places;
  }

 private:
  [[nodiscard]] double width_at(double period) const {
    return std::max(1.0, line_width * samples_ / period);
  }

  /// The middle of the upper half of a peak of the variance, on a logarithmic axis. The very top of
  /// a broad line is mostly chance, and that of the power is pulled along by a red background.
  [[nodiscard]] double centre_of(double peak) const {
    constexpr double step = line_width / 8;
    std::array<std::vector<double>, 2> sides;  // Towards shorter periods, and longer ones.
    for (double away = step / 2; away < 3 * std::log(resolved_ratio); away += step) {
      const double shorter = std::max(2.0, peak * std::exp(-away));
      sides[0].push_back(at(shorter) / shorter);
      sides[1].push_back(at(peak * std::exp(away)) / (peak * std::exp(away)));
    }
    const double foot = std::max(std::ranges::min(sides[0]), std::ranges::min(sides[1]));
    const double half = (at(peak) / peak + foot) / 2;
    double sum = 0;
    double weights = 0;
    for (const int side : {0, 1}) {
      for (std::size_t k = 0; k < sides[side].size() && sides[side][k] > half; ++k) {
        sum += (sides[side][k] - half) * (k + 0.5) * (side == 0 ? -step : step);
        weights += sides[side][k] - half;
      }
    }
    return weights > 0 ? peak * std::exp(sum / weights) : peak;
  }

  [[nodiscard]] bool stands_out(double period, double power) const {
    constexpr double chance = 1e-3;
    constexpr double widest_flank = 3;
    const double bins = 2 * std::sqrt(std::numbers::pi) * width_at(period);
    // Each bin has two degrees of freedom, and a flank about twice the peak's bins.
    const double least_ratio =
        boost::math::quantile(boost::math::fisher_f(2 * bins, 4 * bins), 1 - chance);
    for (const double side : {-1.0, 1.0}) {
      std::vector<double> flank;
      for (const double ratio : geometric_grid(resolved_ratio, widest_flank, 1 + line_width)) {
        const double other = period * std::pow(ratio, side);
        if (other >= 2 && other <= samples_) flank.push_back(at(other));
      }
      if (flank.empty()) continue;
      // The lower quartile, since another rhythm may stand on the flank.
      const double floor = quantile(flank, 0.25);
      if (!(power > least_ratio * floor) || !falls_towards(side, period, power, floor))
        return false;
    }
    return true;
  }

  /// Whether the power falls halfway to `floor` before it rises above the peak. If not, the peak is
  /// a ripple on a higher one.
  [[nodiscard]] bool falls_towards(double side, double period, double power, double floor) const {
    const double step = std::pow(1 + line_width / 2, side);
    for (double other = period * step * step; other >= 2 && other <= samples_; other *= step) {
      const double there = at(other);
      if (there > power) return false;
      if (there < (power + floor) / 2) break;
    }
    return true;
  }

  std::vector<double> periodogram_;
  double samples_;
};

std::vector<double> periodogram_of(std::span<const double> values) {
  return each(signal::amplitude_spectrum(values), [](double a) { return a * a; });
}

/// The mean over the octaves of the grid, so that a channel's trend does not set its weight.
double usual_power(std::span<const double> periodogram, std::size_t samples,
                   std::span<const double> periods) {
  const auto [shortest, longest] = std::ranges::minmax(periods);
  const auto first = static_cast<std::size_t>(samples / longest);
  const auto last = static_cast<std::size_t>(std::ceil(samples / shortest));
  double sum = 0;
  double weights = 0;
  for (std::size_t k = std::max<std::size_t>(first, 1); k <= last && k < periodogram.size(); ++k) {
    sum += periodogram[k] / k;
    weights += 1.0 / k;
  }
  return sum / weights;
}

std::vector<double> sum_of_rows(const Matrix<double>& rows) {
  std::vector<double> sum(rows.columns());
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    std::ranges::transform(sum, rows.row(r), sum.begin(), std::plus());
  }
  return sum;
}

/// The channels and their periodograms, on scales that make all count alike among `periods`.
struct EvenChannels {
  EvenChannels(const Matrix<double>& data, std::span<const double> periods)
      : values(data.rows(), data.columns()), periodograms(data.rows(), data.columns() / 2 + 1) {
    parallel_for(data.rows(), [&](std::size_t c) {
      const std::vector<double> channel = without_extremes(data.row(c));
      const std::vector<double> power = periodogram_of(channel);
      const double usual = usual_power(power, data.columns(), periods);
      if (!(usual > 0)) return;
      std::ranges::transform(power, periodograms.row(c).begin(),
                             [&](double x) { return x / usual / data.rows(); });
      std::ranges::transform(channel, values.row(c).begin(), [root = std::sqrt(usual)](double x) {
        return std::isnan(x) ? 0 : x / root;
      });
    });
  }

  Matrix<double> values;
  Matrix<double> periodograms;
};

}  // namespace

std::vector<double> line_variances(const Matrix<double>& values, std::span<const double> periods) {
  const SmoothSpectrum spectrum(sum_of_rows(EvenChannels(values, periods).periodograms),
                                values.columns());
  std::vector<double> variances;
  for (const double period : periods) variances.push_back(spectrum.at(period) / period);
  return variances;
}

Lines find_lines(const Matrix<double>& values, std::span<const double> periods) {
  const std::size_t samples = values.columns();
  const EvenChannels even(values, periods);
  const auto on_grid = [&](const SmoothSpectrum& spectrum) {
    std::vector<double> power(periods.size());
    parallel_for(periods.size(), [&](std::size_t i) { power[i] = spectrum.at(periods[i]); });
    return power;
  };
  const SmoothSpectrum of_channels(sum_of_rows(even.periodograms), samples);
  const SmoothSpectrum of_sum(periodogram_of(sum_of_rows(even.values)), samples);
  Lines lines{.power = on_grid(of_channels), .of_channels = {}, .of_sum = {}};
  lines.of_channels = of_channels.lines(periods, lines.power);
  lines.of_sum = of_sum.lines(periods, on_grid(of_sum));
  std::erase_if(lines.of_sum, [&](std::size_t at) {
    return std::ranges::any_of(lines.of_channels, [&](std::size_t other) {
      return std::abs(std::log(periods[at] / periods[other])) < std::log(resolved_ratio);
    });
  });
  return lines;
}

}  // namespace crowdspin::rhythms
