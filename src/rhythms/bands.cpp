#include "crowdspin/rhythms/bands.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "crowdspin/core/collect.hpp"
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

/// Dependence at all periods has ripples, which are no bands. Where it links a share b of the
/// pairs, they may all move together, so its error in n windows is sqrt(b / n).
bool is_prominent(const Band& band, const Curve& excess, const LinkCurve& links) {
  constexpr double widest_flank = 3;
  const double* const top = std::max_element(&excess[band.first], &excess[band.last] + 1);
  const std::size_t at = top - excess.data();
  const auto place_of = [&](double period) {
    return excess.data() +
           (std::ranges::lower_bound(links.periods, period) - links.periods.begin());
  };
  const double base =
      std::max({0.0, quantile(excess, 0.25),
                *std::min_element(place_of(links.periods[at] / widest_flank), top + 1),
                *std::min_element(top, place_of(links.periods[at] * widest_flank))});
  const double windows = links.longest_period / links.periods[at];
  return *top - 2 * base > std::sqrt((16 * base + 4 * links.expected[at] / links.pairs) / windows);
}

/// Each line takes the place of the bands that hold it or are not resolved from it.
std::vector<Band> with_lines(const std::vector<Band>& bands, const Lines& lines,
                             std::size_t reach) {
  const auto overlap = [reach](const Band& line, const Band& band) {
    return (band.first <= line.period && line.period <= band.last) ||
           (line.period < band.period + reach && band.period < line.period + reach);
  };
  std::vector<Band> result;
  for (const std::size_t at : lines.of_channels)
    result.push_back({at, at, at, Peak::power_of_channels});
  for (const std::size_t at : lines.of_sum) result.push_back({at, at, at, Peak::power_of_sum});
  const std::size_t line_count = result.size();
  for (const Band& band : bands) {
    bool is_taken = false;
    for (Band& line : std::span(result).first(line_count)) {
      if (!overlap(line, band)) continue;
      line.first = std::min(line.first, band.first);
      line.last = std::max(line.last, band.last);
      is_taken = true;
    }
    if (!is_taken) result.push_back(band);
  }
  std::ranges::sort(result, {}, &Band::period);
  return result;
}

}  // namespace

Peaks find_bands(const LinkCurve& links, const Lines& lines) {
  const Curve& periods = links.periods;
  if (periods.size() < 3) return {Curve(periods.size()), {}};
  Curve excess(periods.size());
  std::ranges::transform(links.rate, links.expected, excess.begin(),
                         [](double rate, double expected) {
                           return std::isnan(rate - expected) ? 0 : rate - expected;
                         });
  Peaks found{fit_trend(periods, excess), {}};
  Curve curve(periods.size());
  std::ranges::transform(excess, found.trend, curve.begin(), std::minus());

  // One and a half deviations of the wavelet's passband, in the logarithm of the period.
  const double resolution = 1.5 / (2 * std::numbers::pi * links.wavelet_width);
  const double steps = resolution / std::log(periods[1] / periods[0]);
  const std::vector<std::size_t> peaks = distinct_peaks(curve, steps);
  Band room;
  for (std::size_t k = 0; k < peaks.size(); ++k) {
    room.period = peaks[k];
    room.last = k + 1 < peaks.size()
                    ? std::min_element(&curve[peaks[k]], &curve[peaks[k + 1]]) - curve.data()
                    : curve.size() - 1;
    const Band band = centre_band(periods, curve, room);
    if (is_prominent(band, excess, links)) found.bands.push_back(band);
    room.first = room.last + 1;
  }
  found.bands = with_lines(found.bands, lines, static_cast<std::size_t>(std::ceil(steps)));
  return found;
}

std::vector<Band> without_echoes(const std::vector<Band>& bands, std::span<const double> periods,
                                 const std::vector<double>& cycles, const Matrix<double>& values) {
  constexpr double unresolved_ratio = 1.2;
  // At r times the period or frequency of a rhythm, an echo has under 1 / (8 r^2) of its variance,
  // or under an eighth if it is one of the first harmonics.
  constexpr double weakness = 8;
  if (bands.empty()) return {};
  std::vector<double> rhythms = each(bands, [&](const Band& band) { return periods[band.period]; });
  append(rhythms, cycles);
  const std::vector<double> variances = line_variances(values, rhythms);
  std::vector<Band> kept;
  for (std::size_t b = 0; b < bands.size(); ++b) {
    bool is_echo = false;
    for (std::size_t other = 0; other < rhythms.size(); ++other) {
      const bool is_cycle = other >= bands.size();
      if (!is_cycle && bands[other].peak != Peak::power_of_channels) continue;
      const double ratio = std::max(rhythms[b] / rhythms[other], rhythms[other] / rhythms[b]);
      const double harmonic = std::clamp(std::round(rhythms[other] / rhythms[b]), 2.0, 4.0);
      const bool is_harmonic = std::abs(harmonic * rhythms[b] / rhythms[other] - 1) < 0.08;
      is_echo |= (is_cycle && ratio < unresolved_ratio) ||
                 variances[other] > weakness * (is_harmonic ? 1 : ratio * ratio) * variances[b];
    }
    if (!is_echo) kept.push_back(bands[b]);
  }
  return kept;
}

}  // namespace crowdspin::rhythms
