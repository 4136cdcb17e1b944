#include "rhythms/sharp_lines.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "crowdspin/core/parallel.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/signal/spectrum.hpp"

namespace crowdspin::rhythms {
namespace {

constexpr double fewest_repeats = 4;
constexpr std::size_t most_candidates = 16;

/// Periodograms under a Hann taper, on a grid at least twice as fine as the record resolves.
class FineSpectra {
 public:
  explicit FineSpectra(const Matrix<double>& values)
      : samples_(values.columns()),
        length_(std::bit_ceil(2 * values.columns())),
        power_(values.rows(), length_ / 2 + 1) {
    std::vector<double> taper(values.columns());
    for (std::size_t t = 0; t < taper.size(); ++t) {
      taper[t] = std::pow(std::sin(std::numbers::pi * (t + 0.5) / samples_), 2);
    }
    parallel_for(values.rows(), [&](std::size_t c) {
      std::vector<double> padded(length_);
      std::ranges::transform(values.row(c), taper, padded.begin(), [](double x, double weight) {
        return is_missing(x) ? 0 : x * weight;
      });
      std::ranges::transform(signal::amplitude_spectrum(padded), power_.row(c).begin(),
                             [&](double a) { return a * a / (0.375 * samples_); });
    });
  }

  [[nodiscard]] std::size_t channels() const { return power_.rows(); }
  [[nodiscard]] std::span<const float> of(std::size_t channel) const { return power_.row(channel); }
  /// The grid's steps for each cycle a record.
  [[nodiscard]] double fineness() const { return length_ / samples_; }
  [[nodiscard]] double period_at(double place) const { return length_ / place; }

 private:
  double samples_;
  std::size_t length_;
  Matrix<float> power_;
};

/// The mean power of noise about `place`, from the lower quartile between a fifth and a half of the
/// frequency away. Nearer lie the skirts of a rhythm that wanders, and those of the taper.
template <class Real>
double power_beside(std::span<const Real> power, std::size_t place, double fineness) {
  const std::size_t nearest = std::max(place / 5, static_cast<std::size_t>(2.5 * fineness));
  const std::size_t farthest = std::max(place / 2, 2 * nearest);
  std::vector<double> beside;
  for (std::size_t away = nearest; away <= farthest; away += 1 + farthest / 32) {
    if (place > away) beside.push_back(power[place - away]);
    if (place + away < power.size()) beside.push_back(power[place + away]);
  }
  return quantile(beside, 0.25) / -std::log(0.75);
}

/// Each channel in units of its own variance.
std::vector<double> pooled_power(const FineSpectra& spectra) {
  std::vector<double> pooled(spectra.of(0).size());
  for (std::size_t c = 0; c < spectra.channels(); ++c) {
    const double total = std::accumulate(spectra.of(c).begin(), spectra.of(c).end(), 0.0);
    for (std::size_t k = 0; k < pooled.size() && total > 0; ++k)
      pooled[k] += spectra.of(c)[k] / total;
  }
  return pooled;
}

/// The top of a parabola through the logarithms, which under this taper are nearly one.
double refined_place(std::span<const double> power, std::size_t place) {
  const double left = std::log(power[place - 1]);
  const double right = std::log(power[place + 1]);
  return place + (left - right) / (left - 2 * std::log(power[place]) + right) / 2;
}

}  // namespace

std::vector<SharpLine> find_sharp_lines(const Matrix<double>& values) {
  constexpr double least_ratio = 3;
  constexpr double unseen_drift = 0.03;  // In cycles over the record.
  const FineSpectra spectra(values);
  const std::vector<double> pooled = pooled_power(spectra);
  const double fineness = spectra.fineness();
  const auto reach = static_cast<std::size_t>(3 * fineness);
  const auto first = static_cast<std::size_t>(fewest_repeats * fineness);

  std::vector<std::pair<double, std::size_t>> peaks;
  for (std::size_t k = first; k + reach < pooled.size(); ++k) {
    if (std::max_element(&pooled[k - reach / 2], &pooled[k + reach / 2 + 1]) != &pooled[k])
      continue;
    const double ratio = pooled[k] / power_beside<double>(pooled, k, fineness);
    if (ratio > least_ratio) peaks.emplace_back(ratio, k);
  }
  std::ranges::sort(peaks, std::greater());
  peaks.resize(std::min(peaks.size(), most_candidates));
  std::ranges::stable_sort(peaks, std::greater(), [&](auto peak) { return pooled[peak.second]; });

  const double samples = values.columns();
  std::vector<SharpLine> lines;
  for (const auto& [ratio, place] : peaks) {
    double period = spectra.period_at(refined_place(pooled, place));
    if (!(period > 2)) continue;
    if (std::abs(samples / period - samples / std::round(period)) < unseen_drift) {
      period = std::round(period);
    }
    // A peak can lie between the frequencies that the record resolves, which triples the tries.
    SharpLine& line = lines.emplace_back(
        SharpLine{period, 3 * samples / period * std::log(samples / 2 / fewest_repeats), {}});
    for (std::size_t c = 0; c < spectra.channels(); ++c) {
      line.noise.push_back(power_beside(spectra.of(c), place, fineness));
    }
  }
  return lines;
}

}  // namespace crowdspin::rhythms
