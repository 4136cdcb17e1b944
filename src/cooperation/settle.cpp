#include <algorithm>

#include "crowdspin/cooperation/excursions.hpp"

namespace crowdspin::cooperation {
namespace {

/// In lane 0.
double flips_in_sweep(WalkerLanes& lanes) {
  const std::span<const float> chances = lanes.flip_chances();
  double sum = 0;
  for (std::size_t at = 0; at < chances.size(); at += word_lanes) sum += chances[at];
  return sum;
}

/// The smallest ball about a state of `path` that holds a tenth of them, and that state's index.
std::pair<Home, std::size_t> densest_ball(const Walkers& path) {
  std::pair<std::size_t, std::size_t> best{SIZE_MAX, 0};
  std::vector<std::size_t> distances(path.size());
  const auto tenth = distances.begin() + std::ssize(distances) / 10;
  for (std::size_t centre = 0; centre < path.size() && best.first > 0; ++centre) {
    for (std::size_t other = 0; other < path.size(); ++other) {
      distances[other] = distance(path.state(centre), path.state(other));
    }
    std::ranges::nth_element(distances, tenth);
    best = std::min(best, {*tenth, centre});
  }
  const State centre = path.state(best.second);
  return {{{centre.begin(), centre.end()}, best.first}, best.second};
}

}  // namespace

Arrival settle(WalkerLanes& lanes, State start, std::size_t goal, std::vector<Home>& homes,
               std::size_t patience) {
  constexpr std::size_t look = 128;  // Sweeps in which a new home is looked for.
  const auto sweep = static_cast<double>(lanes.members());
  Walkers path;
  path.add(start, 1);
  lanes.load(path, 0, 0);
  path = {};
  // The run is that of lane 0. The other lanes only add to the sample of a new home.
  Walkers seen;
  std::uint64_t reached = 0;
  for (std::size_t sweeps = 0; sweeps < patience + look; ++sweeps) {
    const double steps = sweep * static_cast<double>(sweeps);
    if (reached % 2 == 1) return {steps};
    const Walkers& now = lanes.states();
    const auto known =
        std::ranges::find_if(homes, [&](auto& at) { return at.holds(now.state(0)); });
    if (known != homes.end()) return {steps, known - homes.begin()};
    if (sweeps == 0 && flips_in_sweep(lanes) < resting_flips) {
      homes.push_back({{start.begin(), start.end()}});
      return {0, homes.size() - 1, now};
    }
    if (sweeps >= patience) path.add(now.state(0), 1);
    for (std::size_t lane = 0; sweeps >= patience && lane < word_lanes; ++lane) {
      if ((reached >> lane) % 2 == 0) seen.add(now.state(lane), 1);
    }
    reached |= lanes.step(lanes.members(), goal);
  }
  const auto [home, moment] = densest_ball(path);
  Arrival arrival{sweep * static_cast<double>(patience + moment), homes.size()};
  for (std::size_t index = 0; index < seen.size(); ++index) {
    if (home.holds(seen.state(index))) arrival.residents.add(seen.state(index), 1);
  }
  homes.push_back(home);
  return arrival;
}

}  // namespace crowdspin::cooperation
