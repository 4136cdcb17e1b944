#include <map>

#include "crowdspin/core/parallel.hpp"
#include "maxent/basins.hpp"
#include "maxent/descent.hpp"
#include "maxent/state_blocks.hpp"

namespace crowdspin::maxent {
namespace {

using Bits = std::vector<std::uint64_t>;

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

/// Where each of `count` descents ends; empty for a plateau.
std::vector<Bits> ends_of(std::size_t count, const std::function<Walker(std::size_t)>& descend) {
  constexpr std::size_t run = 256;
  std::vector<Bits> ends(count);
  parallel_for((count + run - 1) / run, [&](std::size_t block) {
    for (std::size_t i = block * run; i < std::min(count, (block + 1) * run); ++i) {
      const Walker walker = descend(i);
      if (walker.at_strict_minimum()) ends[i].assign(walker.state().begin(), walker.state().end());
    }
  });
  return ends;
}

Bits random_state(std::size_t spins, Random& random) {
  Bits state(words_for(spins));
  for (std::uint64_t& word : state) word = random();
  state.back() >>= 64 * state.size() - spins;
  return state;
}

std::vector<Saddle> saddles_of_direct_paths(const Model& model, const LocalFields& local,
                                            std::span<const Minimum> minima) {
  const std::size_t count = std::min<std::size_t>(minima.size(), 64);
  std::vector<Saddle> connections;
  for (std::size_t from = 0; from < count; ++from) {
    for (std::size_t to = 0; to < count; ++to) {
      if (from == to) continue;
      connections.push_back(
          {from, to, Walker(local, model.spins, minima[from].state).walk_to(minima[to].state)});
    }
  }
  return join_valleys(std::move(connections), count);
}

}  // namespace

Landscape sampled_landscape(const Model& model, const Patterns& patterns, const RandomKey& key) {
  constexpr std::size_t starts = 10'000;
  const LocalFields local(model);
  const auto from_anywhere = [&](bool steepest) {
    return ends_of(starts, [&](std::size_t start) {
      Random random(key.child(start));
      Walker walker(local, model.spins, random_state(model.spins, random));
      steepest ? walker.descend_steepest() : walker.descend_randomly(random);
      return walker;
    });
  };
  const std::vector<Bits> data_ends = ends_of(patterns.size(), [&](std::size_t index) {
    Walker walker(local, model.spins, patterns.state(index));
    walker.descend_steepest();
    return walker;
  });

  Landscape landscape;
  landscape.all_minima = model.spins <= max_exact_spins;
  landscape.exact_basins = false;
  std::map<Bits, Minimum> found;
  if (landscape.all_minima) {
    for (const Bits& state : enumerate_minima(model, local)) found.try_emplace(state);
  }
  for (const Bits& end : data_ends) found.try_emplace(end);
  for (const Bits& end : from_anywhere(true)) found[end].steepest_basin += 1.0 / starts;
  for (const Bits& end : from_anywhere(false)) found[end].random_basin += 1.0 / starts;
  found.erase(Bits());
  for (auto& [state, minimum] : found) {
    minimum.state = state;
    minimum.energy = Walker(local, model.spins, state).energy();
    landscape.minima.push_back(std::move(minimum));
  }
  sort_deepest_first(landscape.minima);

  Patterns numbering(model.spins);
  for (const Minimum& minimum : landscape.minima) numbering.add(minimum.state);
  for (const Bits& end : data_ends) {
    landscape.basin_of_pattern.push_back(
        end.empty() ? Landscape::no_basin : static_cast<std::int32_t>(numbering.add(end)));
  }
  landscape.saddles = saddles_of_direct_paths(model, local, landscape.minima);
  return landscape;
}

}  // namespace crowdspin::maxent
