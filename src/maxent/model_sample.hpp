#pragma once

#include <vector>

#include "crowdspin/maxent/chains.hpp"

namespace crowdspin::maxent {

/// Independent groups of chains at T = 1. Half of them start from the data and half from random
/// states, so that a valley which chains cannot enter or leave shows as disagreement among groups.
class ChainGroups {
 public:
  static constexpr std::size_t count = 16;
  static constexpr std::size_t records = 8;
  static constexpr std::size_t batch_size = count * Chains::count * records;

  ChainGroups(const Patterns& data, const RandomKey& key);

  void equilibrate(const Model& model, std::size_t sweeps);
  /// Each group's next `records` states of each chain, two sweeps apart.
  std::vector<Patterns> draw_batch(const Model& model);
  /// Adds the present state of each chain.
  void add_states_to(Patterns& patterns) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(groups_);
  }

 private:
  std::vector<Chains> groups_;
};

}  // namespace crowdspin::maxent
