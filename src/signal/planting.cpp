#include "signal/planting.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace crowdspin::signal {

Planting::Planting(const PlantedRhythms& rhythms, std::size_t samples, const RandomKey& key)
    : rhythms_(rhythms) {
  std::vector<double>& periods = rhythms_.periods;
  std::ranges::sort(periods);
  const bool coupled = rhythms.coupling_lag.has_value();
  const double lag = rhythms.coupling_lag.value_or(0);
  Random phases(key.child("phases"));
  for (std::size_t band = 0; band < periods.size(); ++band) {
    const double length = rhythms.episode_cycles * (coupled ? periods.back() : periods[band]);
    for (Episode episode : schedule(length, -lag * periods.size(), samples,
                                    key.child("episodes").child(coupled ? 0 : band))) {
      episode.begin += lag * band;
      episode.end += lag * band;
      episode.period = periods[band];
      episode.phase = phases.uniform();
      episodes_.push_back(episode);
    }
  }
}

std::vector<Planting::Episode> Planting::schedule(double length, double from, double to,
                                                  const RandomKey& key) const {
  Random random(key);
  const double pause = length * (1 / rhythms_.episode_share - 1);
  std::vector<Episode> episodes;
  // Starting well before the record leaves no time at which all rhythms begin together.
  for (double time = from - 8 * (length + pause); time < to;) {
    const double begin = time + pause * (0.25 + 1.5 * random.uniform());
    time = begin + length * (0.5 + random.uniform());
    episodes.push_back({begin, time, key.child(episodes.size())});
  }
  return episodes;
}

void Planting::modulate(std::size_t channel, std::span<double> rates) const {
  const auto sample_at = [&](double time) {
    return static_cast<std::size_t>(std::clamp<double>(std::ceil(time), 0, rates.size()));
  };
  std::vector<double> waves(rates.size());
  for (const Episode& episode : episodes_) {
    if (Random(episode.members.child(channel)).uniform() >= rhythms_.participation) continue;
    for (std::size_t t = sample_at(episode.begin); t < sample_at(episode.end); ++t) {
      waves[t] += std::sin(2 * std::numbers::pi * (t / episode.period + episode.phase));
    }
  }
  for (std::size_t t = 0; t < rates.size(); ++t) {
    rates[t] *= std::max(1 + rhythms_.strength * waves[t], 0.0);
  }
}

}  // namespace crowdspin::signal
