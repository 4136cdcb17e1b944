#include "crowdspin/signal/synthetic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "signal/planting.hpp"

namespace crowdspin::signal {
namespace {

constexpr double first_monday_of_2024 = 1'704'067'200;
constexpr double minutes_a_day = 1440;

double bump(double x, double centre, double width) {
  const double distance = (x - centre) / width;
  return std::exp(-0.5 * distance * distance);
}

double daylight(double minute) {
  return std::max(std::sin(2 * std::numbers::pi * minute / minutes_a_day) + 0.6, 0.0) + 0.02;
}

/// Busiest at 17:00, and without the corners of `daylight`, whose harmonics are rhythms too.
double city_day(double minute) {
  return std::exp(1.6 * (std::cos(2 * std::numbers::pi * (minute - 1020) / minutes_a_day) - 1));
}

/// Rises from 1/5 to 3 and falls again.
double swell(double share_of_record) { return 0.2 + 2.8 * bump(share_of_record, 0.4, 0.15); }

double traffic(double minute) {
  const double hour = std::fmod(minute, minutes_a_day) / 60;
  const bool weekend = std::fmod(minute / minutes_a_day, 7) >= 5;
  const double rush = 3 * bump(hour, 8, 0.75) + 2.5 * bump(hour, 17, 1);
  return 0.05 + bump(hour, 14, 4) + (weekend ? 0 : rush);
}

double shared_rate(SyntheticKind kind, double minute, double share_of_record) {
  switch (kind) {
    case SyntheticKind::flat:
      return 1;
    case SyntheticKind::protest:
      return 5 * city_day(minute) * (0.5 + swell(share_of_record));
    case SyntheticKind::trend:
      return daylight(minute) * swell(share_of_record);
    case SyntheticKind::sparse:
      return daylight(minute) * swell(share_of_record) / 20;
    case SyntheticKind::commute:
      return traffic(minute);
    default:
      return daylight(minute);
  }
}

void multiply_by_slow_noise(std::span<double> rates, Random& random) {
  constexpr double memory = 0.95;
  constexpr double innovation = 0.25;
  double level = innovation / std::sqrt(1 - memory * memory) * random.normal();
  for (double& rate : rates) {
    rate *= std::exp(level);
    level = memory * level + innovation * random.normal();
  }
}

/// Pareto heights of index 1.5, from three times the channel's usual rate.
void add_spikes(std::span<double> rates, Random& random) {
  const double decay = std::exp(-1.0 / 10);
  double spikes = 0;
  for (double& rate : rates) {
    spikes *= decay;
    if (random.below(300) == 0) spikes += 3 * std::pow(1 - random.uniform(), -1 / 1.5);
    rate += spikes;
  }
}

/// From 20 down to 0.5, evenly in the logarithm.
double channel_size(std::size_t channel, std::size_t channels) {
  return 20 * std::pow(40, -static_cast<double>(channel) / std::max<double>(channels - 1, 1));
}

}  // namespace

double synthetic_step(SyntheticKind kind) { return kind == SyntheticKind::commute ? 900 : 60; }

Series synthesize(const SyntheticSettings& settings, const RandomKey& key) {
  const SyntheticKind kind = settings.kind;
  Series series{.names = {},
                .values = Matrix<double>(settings.channels, settings.samples),
                .start = first_monday_of_2024,
                .step = synthetic_step(kind),
                .has_clock = true,
                .has_dates = true,
                .synthetic = true};
  std::vector<double> shared(settings.samples);
  for (std::size_t t = 0; t < shared.size(); ++t) {
    shared[t] = shared_rate(kind, t * series.step / 60, static_cast<double>(t) / shared.size());
  }
  const Planting planting(settings.rhythms, settings.samples, key.child("rhythms"));

  for (std::size_t channel = 0; channel < settings.channels; ++channel) {
    series.names.push_back(
        fmt::format("{}_{:02}", kind == SyntheticKind::protest ? "city" : "channel", channel + 1));
    Random random(key.child("counts").child(channel));
    const std::span<double> row = series.values.row(channel);
    std::ranges::copy(shared, row.begin());
    if (kind == SyntheticKind::bursty) multiply_by_slow_noise(row, random);
    if (kind == SyntheticKind::spiky) add_spikes(row, random);
    planting.modulate(channel, row);
    const double size = channel_size(channel, settings.channels);
    for (double& value : row) value = static_cast<double>(random.poisson(size * value));
  }
  return series;
}

}  // namespace crowdspin::signal
