#include "crowdspin/rhythms/bands.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "crowdspin/core/statistics.hpp"

namespace crowdspin::rhythms {
namespace {

using Curve = std::vector<double>;

/// The share of its height at which a peak ends. It is below a half, because the rims of a strong
/// rhythm's plateau can stand twice as high as its middle.
constexpr double foot_share = 1.0 / 3;

/// The line under the peaks: each fit lowers what stands above the last one onto it.
Curve fit_trend(std::span<const double> periods, Curve curve) {
  constexpr int fits = 16;
  Curve logarithms(periods.size());
  std::ranges::transform(periods, logarithms.begin(), [](double p) { return std::log(p); });
  Curve trend(curve.size());
  for (int fit = 0; fit < fits; ++fit) {
    const Line line = fit_line(logarithms, curve);
    for (std::size_t i = 0; i < curve.size(); ++i) {
      trend[i] = line.at(logarithms[i]);
      curve[i] = std::min(curve[i], trend[i]);
    }
  }
  return trend;
}

/// The Mexican-hat transform at one width, in steps of the grid. Beyond its ends the curve is 0.
Curve mexican_hat(const Curve& curve, double width) {
  Curve hat(std::min(curve.size(), static_cast<std::size_t>(5 * width) + 1));
  for (std::size_t distance = 0; distance < hat.size(); ++distance) {
    const double square = distance * distance / (width * width);
    hat[distance] = (1 - square) * std::exp(-square / 2) / std::sqrt(width);
  }
  Curve response(curve.size());
  for (std::size_t i = 0; i < curve.size(); ++i) {
    for (std::size_t distance = 0; distance < hat.size(); ++distance) {
      if (distance <= i) response[i] += hat[distance] * curve[i - distance];
      if (distance > 0 && i + distance < curve.size()) {
        response[i] += hat[distance] * curve[i + distance];
      }
    }
  }
  return response;
}

struct Ridge {
  std::size_t end = 0;     ///< Its place at the finest width so far.
  std::size_t length = 0;  ///< The widths at which it was seen.
  std::size_t place = 0;   ///< Where it is strongest.
  double strength = 0;
};

/// Follows the maxima of the transform from coarse widths to fine ones. Strongest first.
std::vector<Ridge> trace_ridges(const Curve& curve, double resolution_in_steps) {
  constexpr std::size_t widths = 7;
  constexpr std::size_t shortest_ridge = 3;
  std::vector<Ridge> ridges;
  for (std::size_t level = 0; level < widths; ++level) {
    const double width = std::max(1.0, resolution_in_steps * std::exp2(-(level / 3.0)));
    const Curve response = mexican_hat(curve, width);
    for (std::size_t i = 0; i < curve.size(); ++i) {
      if (response[i] <= 0 || (i > 0 && response[i] <= response[i - 1]) ||
          (i + 1 < curve.size() && response[i] < response[i + 1])) {
        continue;
      }
      const auto distance = [i](const Ridge& r) { return std::abs(1.0 * r.end - 1.0 * i); };
      auto ridge = std::ranges::min_element(ridges, {}, distance);
      if (ridge == ridges.end() || distance(*ridge) > width) ridge = ridges.emplace(ridges.end());
      ridge->end = i;
      ++ridge->length;
      if (response[i] > ridge->strength) {
        ridge->strength = response[i];
        ridge->place = i;
      }
    }
  }
  std::erase_if(ridges, [](const Ridge& ridge) { return ridge.length < shortest_ridge; });
  std::ranges::stable_sort(ridges, std::greater(), &Ridge::strength);
  return ridges;
}

/// Keeps a peak if it is resolved from each stronger one, with a deep valley between.
std::vector<std::size_t> distinct_peaks(const Curve& curve, double resolution_in_steps) {
  std::vector<std::size_t> peaks;
  for (const Ridge& ridge : trace_ridges(curve, resolution_in_steps)) {
    const auto is_apart = [&](std::size_t peak) {
      const auto [left, right] = std::minmax(peak, ridge.place);
      return right - left >= resolution_in_steps &&
             *std::min_element(&curve[left], &curve[right]) <
                 foot_share * std::min(curve[left], curve[right]);
    };
    if (curve[ridge.place] > 0 && std::ranges::all_of(peaks, is_apart)) {
      peaks.push_back(ridge.place);
    }
  }
  std::ranges::sort(peaks);
  return peaks;
}

/// A wavelet of period s passes a rhythm of period P by a Gaussian in s / P - 1, so the rhythm
/// lies in the arithmetic middle of its plateau. The plateau stays within `room`.
Band centre_band(std::span<const double> periods, const Curve& curve, const Band& room) {
  Band band{room.period, room.period, room.period};
  const double foot = foot_share * curve[room.period];
  while (band.first > room.first && curve[band.first - 1] >= foot) --band.first;
  while (band.last < room.last && curve[band.last + 1] >= foot) ++band.last;
  const double middle = (periods[band.first] + periods[band.last]) / 2;
  const auto distance = [middle](double period) { return std::abs(period - middle); };
  band.period = std::ranges::min_element(periods, {}, distance) - periods.begin();
  return band;
}

/// The highest point within `reach`, with a fall to half its height on either side.
bool is_clear_peak(std::span<const double> power, std::size_t at, std::size_t reach) {
  const auto left = power.subspan(at - std::min(at, reach), std::min(at, reach));
  const auto right = power.subspan(at + 1, std::min(power.size() - at - 1, reach));
  const auto falls = [&](std::span<const double> side) {
    if (side.empty()) return false;
    const auto [lowest, highest] = std::ranges::minmax(side);
    return highest < power[at] && (2 * lowest < power[at] || side.size() < reach);
  };
  return falls(left) && falls(right);
}

/// Each line of the spectrum takes the place of the bands that hold it or are not resolved from it.
std::vector<Band> with_lines(const std::vector<Band>& bands, const Curve& curve,
                             std::span<const double> power, std::size_t reach) {
  std::vector<Band> result;
  const auto overlap = [reach](const Band& line, const Band& band) {
    return (band.first <= line.period && line.period <= band.last) ||
           (line.period < band.period + reach && band.period < line.period + reach);
  };
  for (std::size_t at = 0; at < curve.size(); ++at) {
    if (curve[at] <= 0 || !is_clear_peak(power, at, reach)) continue;
    Band& line = result.emplace_back(Band{at, at, at});
    for (const Band& band : bands) {
      if (!overlap(line, band)) continue;
      line.first = std::min(line.first, band.first);
      line.last = std::max(line.last, band.last);
    }
  }
  const std::vector<Band> lines = result;
  std::ranges::copy_if(bands, std::back_inserter(result), [&](const Band& band) {
    return std::ranges::none_of(lines, [&](const Band& line) { return overlap(line, band); });
  });
  std::ranges::sort(result, {}, &Band::period);
  return result;
}

}  // namespace

Peaks find_bands(std::span<const double> periods, std::span<const double> excess,
                 std::span<const double> power, double wavelet_width) {
  if (periods.size() < 3) return {Curve(periods.size()), {}};
  Curve curve(excess.begin(), excess.end());
  std::ranges::replace_if(
      curve, [](double value) { return std::isnan(value); }, 0.0);
  Peaks found{fit_trend(periods, curve), {}};
  std::ranges::transform(curve, found.trend, curve.begin(), std::minus());

  // One and a half deviations of the wavelet's passband, in the logarithm of the period.
  const double resolution = 1.5 / (2 * std::numbers::pi * wavelet_width);
  const double steps = resolution / std::log(periods[1] / periods[0]);
  const std::vector<std::size_t> peaks = distinct_peaks(curve, steps);
  Band room;
  for (std::size_t k = 0; k < peaks.size(); ++k) {
    room.period = peaks[k];
    room.last = k + 1 < peaks.size()
                    ? std::min_element(&curve[peaks[k]], &curve[peaks[k + 1]]) - curve.data()
                    : curve.size() - 1;
    found.bands.push_back(centre_band(periods, curve, room));
    room.first = room.last + 1;
  }
  found.bands = with_lines(found.bands, curve, power, static_cast<std::size_t>(std::ceil(steps)));
  return found;
}

}  // namespace crowdspin::rhythms
