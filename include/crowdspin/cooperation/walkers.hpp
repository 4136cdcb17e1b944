#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/cooperation/chains.hpp"

namespace crowdspin::cooperation {

/// Who cooperates: bit i is member i.
using State = std::span<const std::uint64_t>;

std::size_t count_cooperators(State state);
/// The number of members who differ.
std::size_t distance(State first, State second);

/// States of one group, each with the chance that it stands for.
struct Walkers {
  [[nodiscard]] std::size_t size() const { return weights.size(); }
  [[nodiscard]] State state(std::size_t index) const { return {&spins[index * words], words}; }
  [[nodiscard]] double weight() const;

  void add(State state, double weight);
  /// Adds `state` with one member flipped.
  void add_flipped(State state, std::size_t member, double weight);
  /// Equal states become one, with the sum of their weights.
  [[nodiscard]] Walkers merged() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(words, spins, weights);
  }

  std::size_t words = 0;
  std::vector<std::uint64_t> spins;
  std::vector<double> weights;
};

/// Moves walkers at one temperature, 64 at a time in the lanes of the Metropolis kernel.
class WalkerLanes {
 public:
  /// All lanes start from all-defect.
  WalkerLanes(const Group& group, double temperature, const RandomKey& key);

  [[nodiscard]] std::size_t members() const { return chains.group->members.size(); }

  /// Loads the walkers `first`, `first + stride`, ..., and returns how many lanes they fill.
  std::size_t load(const Walkers& walkers, std::size_t first, std::size_t stride);
  /// The state in each lane, with weight 1. It is valid until the next call.
  const Walkers& states();
  /// Returns the lanes, as bits, in which `goal` members cooperated at once on the way.
  std::uint64_t step(std::size_t steps, std::size_t goal);
  /// [member, lane]: the chance that the member flips if it is picked.
  std::span<const float> flip_chances();

  Chains chains;

 private:
  Walkers states_;
  std::vector<float> chances_;
};

}  // namespace crowdspin::cooperation
