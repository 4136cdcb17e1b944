#pragma once

#include <span>
#include <vector>

#include "crowdspin/maxent/chains.hpp"

namespace crowdspin::maxent {

/// Replica exchange: a chain on each rung of a ladder of ensembles. Neighbours swap, so that chains
/// do not stay in the valley where they began.
class Ladder {
 public:
  Ladder() = default;
  /// From random states. The rungs fill whole groups of `Chains`.
  Ladder(std::size_t spins, std::vector<Ensemble> rungs, const RandomKey& key);

  /// Restarts each chain from a sample of these patterns.
  void start_from(const Patterns& patterns);
  /// Call it before the first sweep, and whenever the model has changed.
  void measure_energies(const Model& model);
  void set_ensemble(std::size_t rung, const Ensemble& ensemble);
  void sweep(const SamplerModel& model);
  /// After a sweep, offers a random one of the rungs below `split` a swap with `rung`.
  void offer_far_swap(std::size_t rung, std::size_t split) {
    offer_swap(rung, random_.below(split));
  }

  [[nodiscard]] const Ensemble& ensemble(std::size_t rung) const { return rungs_[rung]; }
  [[nodiscard]] double energy(std::size_t rung) const { return energies_[chain_on_[rung]]; }
  /// As the last sweep left it.
  [[nodiscard]] double up_spins(std::size_t rung) const {
    return groups_[chain_on_[rung] / Chains::count].up_spins(chain_on_[rung] % Chains::count);
  }
  /// For each rung, the chances of raising, lowering and mirroring, as in Chains::Exits.
  [[nodiscard]] std::vector<std::array<double, 3>> exits(const SamplerModel& model) const;
  /// [rung, word]
  [[nodiscard]] Matrix<std::uint64_t> states() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rungs_, groups_, energies_, chain_on_, first_swap_, random_);
  }

 private:
  void offer_swap(std::size_t first, std::size_t second);

  std::vector<Ensemble> rungs_;
  std::vector<Chains> groups_;
  std::vector<double> energies_;  ///< Of each chain.
  std::vector<std::size_t> chain_on_;
  std::size_t first_swap_ = 0;
  Random random_;
};

}  // namespace crowdspin::maxent
