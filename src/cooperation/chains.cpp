#include "crowdspin/cooperation/chains.hpp"

#include <algorithm>

namespace crowdspin::cooperation {

Chains::Chains(const Group& of, std::span<const double> lane_temperatures, bool share_noise,
               const RandomKey& key)
    : group(&of),
      lanes(lane_temperatures.size()),
      shared_noise(share_noise),
      spins(of.members.size() + 1),
      picks(key.child("picks")) {
  std::ranges::copy(lane_temperatures, temperatures.begin());
  Random seeder(key.child("noise"));
  for (auto& words : noise) {
    for (std::uint32_t& word : words) word = static_cast<std::uint32_t>(seeder() >> 32);
  }
}

std::uint64_t Chains::slice() const {
  constexpr double slice_seconds = 0.03;
  const double seconds = seconds_per_step(static_cast<double>(spins.size()),
                                          static_cast<double>(group->neighbours.size()));
  return 1 + static_cast<std::uint64_t>(slice_seconds / seconds);
}

double seconds_per_step(double nodes, double stored_arcs) {
  const double cache_factor = 1 + std::min(nodes / 3e5, 4.0);
  return (11e-9 + 0.35e-9 * stored_arcs / nodes) * cache_factor;
}

}  // namespace crowdspin::cooperation
