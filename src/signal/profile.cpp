#include "crowdspin/signal/profile.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "crowdspin/core/series.hpp"
#include "signal/fourier.hpp"

namespace crowdspin::signal {
namespace {

/// Calls `visit(repeat, sample, its place in the repeat)`.
template <class Visit>
void for_each_repeat(std::span<const std::size_t> starts, std::size_t samples, const Visit& visit) {
  for (std::size_t repeat = 0; repeat < starts.size(); ++repeat) {
    const std::size_t end = repeat + 1 < starts.size() ? starts[repeat + 1] : samples;
    for (std::size_t t = starts[repeat]; t < end; ++t) visit(repeat, t, t - starts[repeat]);
  }
}

}  // namespace

std::vector<double> repeated_profile(std::span<const double> values,
                                     std::span<const std::size_t> starts) {
  std::size_t places = values.size() - starts.back();
  for (std::size_t k = 1; k < starts.size(); ++k)
    places = std::max(places, starts[k] - starts[k - 1]);
  std::vector<double> counts(places);
  std::vector<double> means(places);
  for_each_repeat(starts, values.size(), [&](std::size_t, std::size_t t, std::size_t place) {
    if (is_missing(values[t])) return;
    means[place] += values[t];
    ++counts[place];
  });
  const double level = std::reduce(means.begin(), means.end()) /
                       std::max(1.0, std::reduce(counts.begin(), counts.end()));
  for (std::size_t p = 0; p < places; ++p) means[p] = counts[p] > 0 ? means[p] / counts[p] : level;

  // With some repeats negated, the profile cancels and only its noise is left.
  constexpr unsigned patterns = 3;
  Fourier<double> fourier(places);
  std::vector<double> noise(fourier.spectrum().size());
  for (unsigned pattern = 1; pattern <= patterns; ++pattern) {
    const std::span sums = fourier.series();
    std::ranges::fill(sums, 0);
    for_each_repeat(starts, values.size(), [&](std::size_t repeat, std::size_t t, std::size_t p) {
      const double sign = std::popcount(repeat & pattern) % 2 == 0 ? 1 : -1;
      if (!is_missing(values[t])) sums[p] += sign * (values[t] - means[p]);
    });
    for (std::size_t p = 0; p < places; ++p) sums[p] /= std::max(1.0, counts[p]);
    fourier.forward();
    for (std::size_t k = 0; k < noise.size(); ++k) noise[k] += std::norm(fourier.spectrum()[k]);
  }

  constexpr std::size_t beside = 4;
  constexpr double least_ratio = 4;
  std::ranges::copy(means, fourier.series().begin());
  fourier.forward();
  for (std::size_t k = 1; k < noise.size(); ++k) {
    const auto first = noise.begin() + (k > beside ? k - beside : 1);
    const auto end = noise.begin() + std::min(k + beside + 1, noise.size());
    const double chance = std::reduce(first, end) / (patterns * (end - first));
    if (std::norm(fourier.spectrum()[k]) < least_ratio * chance) fourier.spectrum()[k] = 0;
  }
  fourier.inverse();
  std::vector<double> profile(values.size());
  for_each_repeat(starts, values.size(), [&](std::size_t, std::size_t t, std::size_t place) {
    profile[t] = fourier.series()[place] / places;
  });
  return profile;
}

}  // namespace crowdspin::signal
