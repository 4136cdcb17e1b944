#include "crowdspin/maxent/landscape.hpp"

#include <cmath>
#include <map>
#include <tuple>

#include "crowdspin/core/series.hpp"
#include "maxent/basins.hpp"
#include "maxent/exact_moments.hpp"

namespace crowdspin::maxent {

void sort_deepest_first(std::vector<Minimum>& minima) {
  std::ranges::sort(minima, [](const Minimum& a, const Minimum& b) {
    return std::tie(a.energy, a.state) < std::tie(b.energy, b.state);
  });
}

bool Explorer::advance() {
  if (phase_ == Phase::weights) {
    terrain_.reset();
    weigh_minima();
    phase_ = Phase::done;
  }
  if (phase_ == Phase::done) return false;
  if (model_.spins <= max_exact_basin_spins ? explore_all_states() : explore_by_descents()) {
    if (phase_ == Phase::basins) measure_occupancy();
    phase_ = static_cast<Phase>(static_cast<int>(phase_) + 1);
  }
  return true;
}

void Explorer::weigh_minima() {
  const double log_partition =
      model_.spins <= max_exact_spins ? exact_moments(model_).log_partition : missing;
  for (Minimum& minimum : landscape_.minima) {
    minimum.probability = std::exp(-minimum.energy - log_partition);
  }
}

void Explorer::measure_occupancy() {
  for (std::size_t p = 0; p < patterns_.size(); ++p) {
    const std::int32_t basin = landscape_.basin_of_pattern[p];
    if (basin == Landscape::no_basin) continue;
    landscape_.minima[basin].occupancy += patterns_.counts()[p] / patterns_.samples();
  }
}

void follow_samples(Landscape& landscape, const Spins& spins) {
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> passages;
  std::int32_t before = Landscape::no_basin;
  for (const std::int32_t basin :
       spins.by_sample(landscape.basin_of_pattern, Landscape::no_basin)) {
    if (basin != before && basin != Landscape::no_basin) {
      ++landscape.minima[basin].visits;
      if (before != Landscape::no_basin) ++passages[{before, basin}];
    }
    before = basin;
  }
  for (const auto& [ends, count] : passages)
    landscape.minima[ends.first].passages.push_back({ends.second, count});
  for (const std::size_t visited : visited_minima(landscape.minima)) {
    Minimum& minimum = landscape.minima[visited];
    minimum.dwell_time =
        minimum.occupancy * spins.patterns().samples() / static_cast<double>(minimum.visits);
  }
}

std::vector<std::size_t> visited_minima(std::span<const Minimum> minima) {
  std::vector<std::size_t> visited;
  for (std::size_t m = 0; m < minima.size(); ++m) {
    if (minima[m].occupancy > 0) visited.push_back(m);
  }
  std::ranges::stable_sort(visited, std::greater(),
                           [&](std::size_t m) { return minima[m].occupancy; });
  return visited;
}

Landscape explore_landscape(const Model& model, const Patterns& patterns, const RandomKey& key) {
  Explorer explorer(model, patterns, key);
  while (explorer.advance()) {
  }
  return explorer.result();
}

}  // namespace crowdspin::maxent
