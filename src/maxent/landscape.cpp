#include "crowdspin/maxent/landscape.hpp"

#include <cmath>
#include <numeric>
#include <tuple>

#include "crowdspin/core/series.hpp"
#include "maxent/basins.hpp"
#include "maxent/exact_moments.hpp"

namespace crowdspin::maxent {

std::vector<Saddle> join_valleys(std::vector<Saddle> connections, std::size_t minima) {
  std::ranges::sort(connections, [](const Saddle& a, const Saddle& b) {
    return std::tie(a.energy, a.deeper, a.shallower) < std::tie(b.energy, b.deeper, b.shallower);
  });
  std::vector<std::size_t> drain(minima);
  std::iota(drain.begin(), drain.end(), 0);
  const auto deepest_from = [&](std::size_t minimum) {
    while (drain[minimum] != minimum) minimum = drain[minimum] = drain[drain[minimum]];
    return minimum;
  };
  std::vector<Saddle> saddles;
  for (const Saddle& connection : connections) {
    const std::size_t a = deepest_from(connection.deeper);
    const std::size_t b = deepest_from(connection.shallower);
    if (a == b) continue;
    saddles.push_back({std::min(a, b), std::max(a, b), connection.energy});
    drain[std::max(a, b)] = std::min(a, b);
  }
  return saddles;
}

void sort_deepest_first(std::vector<Minimum>& minima) {
  std::ranges::sort(minima, [](const Minimum& a, const Minimum& b) {
    return std::tie(a.energy, a.state) < std::tie(b.energy, b.state);
  });
}

Landscape Explorer::result() const {
  Landscape landscape = model_.spins <= max_exact_basin_spins ? exact_landscape(model_, patterns_)
                                                              : sampled_landscape();
  const double log_partition =
      model_.spins <= max_exact_spins ? exact_moments(model_).log_partition : missing;
  for (Minimum& minimum : landscape.minima) {
    minimum.probability = std::exp(-minimum.energy - log_partition);
  }
  for (std::size_t p = 0; p < patterns_.size(); ++p) {
    const std::int32_t basin = landscape.basin_of_pattern[p];
    if (basin == Landscape::no_basin) continue;
    landscape.minima[basin].occupancy += patterns_.counts()[p] / patterns_.samples();
  }
  return landscape;
}

Landscape explore_landscape(const Model& model, const Patterns& patterns, const RandomKey& key) {
  Explorer explorer(model, patterns, key);
  while (explorer.advance()) {
  }
  return explorer.result();
}

}  // namespace crowdspin::maxent
