#include <numeric>
#include <set>
#include <tuple>

#include "crowdspin/core/parallel.hpp"
#include "maxent/basins.hpp"
#include "maxent/descent.hpp"
#include "maxent/state_blocks.hpp"

namespace crowdspin::maxent {
namespace {

using Bits = std::vector<std::uint64_t>;

constexpr std::size_t random_starts = 10'000;

/// Tests the states that no flip within their block can lower.
std::vector<Bits> enumerate_minima(const Model& model, const LocalFields& local) {
  const StateBlocks states(model);
  std::vector<std::vector<Bits>> found(states.chunks());
  states.visit([&](std::size_t chunk, std::uint64_t first, std::span<double> exponents) {
    std::array<std::uint16_t, sizeof(Block) / sizeof(double) / 2> candidates;
    std::size_t count = exponents.size() / 2;
    for (std::size_t i = 0; i < count; ++i) {
      candidates[i] = 2 * i + static_cast<std::size_t>(exponents[2 * i + 1] > exponents[2 * i]);
    }
    for (std::size_t bit = 2; bit < exponents.size(); bit *= 2) {
      std::size_t kept = 0;
      for (const std::uint16_t low : std::span(candidates).first(count)) {
        candidates[kept] = low;
        kept += static_cast<std::size_t>(exponents[low] > exponents[low ^ bit]);
      }
      count = kept;
    }
    for (const std::uint16_t low : std::span(candidates).first(count)) {
      const Bits state{first + low};
      if (Walker(local, model.spins, state).at_strict_minimum()) found[chunk].push_back(state);
    }
  });
  std::vector<Bits> minima;
  for (const auto& part : found) minima.insert(minima.end(), part.begin(), part.end());
  return minima;
}

Bits random_state(std::size_t spins, Random& random) {
  Bits state(words_for(spins));
  for (std::uint64_t& word : state) word = random();
  state.back() >>= 64 * state.size() - spins;
  return state;
}

/// The saddles that a minimum spanning tree makes of these connections between minima.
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

std::vector<Saddle> saddles_of_direct_paths(const Model& model, const LocalFields& local,
                                            std::span<const Minimum> minima) {
  const std::vector<std::size_t> visited = visited_minima(minima);
  std::set chosen(visited.begin(),
                  visited.begin() + std::min<std::ptrdiff_t>(std::ssize(visited), 32));
  for (std::size_t m = 0; m < minima.size() && chosen.size() < 64; ++m) chosen.insert(m);
  std::vector<Saddle> connections;
  for (const std::size_t from : chosen) {
    for (const std::size_t to : chosen) {
      if (from == to) continue;
      connections.push_back(
          {from, to, Walker(local, model.spins, minima[from].state).walk_to(minima[to].state)});
    }
  }
  return join_valleys(std::move(connections), minima.size());
}

}  // namespace

bool Explorer::explore_by_descents() {
  if (phase_ == Phase::descents) return descend();
  if (phase_ == Phase::basins) {
    collect_minima();
  } else {
    landscape_.saddles = saddles_of_direct_paths(model_, LocalFields(model_), landscape_.minima);
  }
  return true;
}

bool Explorer::descend() {
  const LocalFields local(model_);
  const auto end_of = [&](std::size_t descent) {
    const bool from_pattern = descent >= 2 * random_starts;
    Random random(key_.child(descent));
    Walker walker(local, model_.spins,
                  from_pattern ? patterns_.state(descent - 2 * random_starts)
                               : State(random_state(model_.spins, random)));
    const bool steepest = from_pattern || descent < random_starts;
    steepest ? walker.descend_steepest() : walker.descend_randomly(random);
    return walker.at_strict_minimum() ? Bits(walker.state().begin(), walker.state().end()) : Bits();
  };
  const std::size_t first = end_of_descent_.size();
  const std::size_t left = 2 * random_starts + patterns_.size() - first;
  std::vector<Bits> ends(std::min(left, 200'000'000 / (model_.spins * model_.spins)));
  constexpr std::size_t blocks = 64;
  parallel_for(blocks, [&](std::size_t block) {
    for (std::size_t i = block; i < ends.size(); i += blocks) ends[i] = end_of(first + i);
  });
  for (const Bits& end : ends) {
    end_of_descent_.push_back(end.empty() ? Landscape::no_basin
                                          : static_cast<std::int32_t>(ends_.add(end)));
  }
  return ends.size() == left;
}

void Explorer::collect_minima() {
  const LocalFields local(model_);
  landscape_.all_minima = model_.spins <= max_exact_spins;
  landscape_.exact_basins = false;
  Patterns found = ends_;
  if (landscape_.all_minima) {
    for (const Bits& state : enumerate_minima(model_, local)) found.add(state);
  }
  const std::vector<double> energies = pattern_energies(model_, found);
  for (std::size_t m = 0; m < found.size(); ++m) {
    landscape_.minima.push_back({{found.state(m).begin(), found.state(m).end()}, energies[m]});
  }
  sort_deepest_first(landscape_.minima);
  std::vector<std::int32_t> depth_rank(found.size());
  for (std::size_t m = 0; m < found.size(); ++m)
    depth_rank[found.add(landscape_.minima[m].state)] = m;

  for (std::size_t descent = 0; descent < end_of_descent_.size(); ++descent) {
    const std::int32_t end = end_of_descent_[descent];
    const std::int32_t basin = end == Landscape::no_basin ? end : depth_rank[end];
    if (descent >= 2 * random_starts) {
      landscape_.basin_of_pattern.push_back(basin);
    } else if (basin != Landscape::no_basin) {
      Minimum& minimum = landscape_.minima[basin];
      (descent < random_starts ? minimum.steepest_basin : minimum.random_basin) +=
          1.0 / random_starts;
    }
  }
}

}  // namespace crowdspin::maxent
