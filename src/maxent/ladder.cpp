#include "crowdspin/maxent/ladder.hpp"

#include <cmath>

#include "crowdspin/core/collect.hpp"

namespace crowdspin::maxent {

Ladder::Ladder(std::size_t spins, std::vector<Ensemble> rungs, const RandomKey& key)
    : rungs_(std::move(rungs)), energies_(rungs_.size()), random_(key.child("swaps")) {
  for (std::size_t rung = 0; rung < rungs_.size(); ++rung) {
    if (rung % Chains::count == 0) groups_.emplace_back(spins, key.child(groups_.size()));
    chain_on_.push_back(rung);
    set_ensemble(rung, rungs_[rung]);
  }
}

void Ladder::start_from(const Patterns& patterns) {
  for (Chains& chains : groups_) chains.start_from(patterns);
}

void Ladder::measure_energies(const Model& model) {
  const Matrix<std::uint64_t> present = states();
  Patterns distinct(model.spins);
  std::vector<std::uint32_t> pattern_on(present.rows());
  for (std::size_t rung = 0; rung < present.rows(); ++rung) {
    pattern_on[rung] = distinct.add(present.row(rung));
  }
  const std::vector<double> energies = pattern_energies(model, distinct);
  for (std::size_t rung = 0; rung < present.rows(); ++rung) {
    energies_[chain_on_[rung]] = energies[pattern_on[rung]];
  }
}

void Ladder::sweep(const SamplerModel& model) {
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    const std::array change = groups_[group].sweep(model);
    for (std::size_t chain = 0; chain < Chains::count; ++chain) {
      energies_[group * Chains::count + chain] += change[chain];
    }
  }
  for (std::size_t rung = first_swap_; rung + 1 < rungs_.size(); rung += 2)
    offer_swap(rung, rung + 1);
  first_swap_ = 1 - first_swap_;
}

std::vector<std::array<double, 3>> Ladder::exits(const SamplerModel& model) const {
  const auto by_group = each(groups_, [&](const Chains& chains) { return chains.exits(model); });
  return each(chain_on_, [&](std::size_t chain) {
    const Chains::Exits& exits = by_group[chain / Chains::count];
    const std::size_t lane = chain % Chains::count;
    return std::array<double, 3>{exits.raising[lane], exits.lowering[lane], exits.mirroring[lane]};
  });
}

Matrix<std::uint64_t> Ladder::states() const {
  std::vector<Matrix<std::uint64_t>> by_chain;
  for (const Chains& chains : groups_) by_chain.push_back(chains.states());
  Matrix<std::uint64_t> by_rung(chain_on_.size(), by_chain.front().columns());
  for (std::size_t rung = 0; rung < by_rung.rows(); ++rung) {
    const std::size_t chain = chain_on_[rung];
    std::ranges::copy(by_chain[chain / Chains::count].row(chain % Chains::count),
                      by_rung.row(rung).begin());
  }
  return by_rung;
}

void Ladder::offer_swap(std::size_t first, std::size_t second) {
  const Ensemble& a = rungs_[first];
  const Ensemble& b = rungs_[second];
  const double on_a = up_spins(first);
  const double on_b = up_spins(second);
  const double gain = (1 / a.temperature - 1 / b.temperature) * (energy(first) - energy(second)) +
                      (a.cost(on_a) - b.cost(on_a)) + (b.cost(on_b) - a.cost(on_b));
  if (gain < -40 || (gain < 0 && random_.uniform() >= std::exp(gain))) return;
  std::swap(chain_on_[first], chain_on_[second]);
  set_ensemble(first, a);
  set_ensemble(second, b);
}

void Ladder::set_ensemble(std::size_t rung, const Ensemble& ensemble) {
  rungs_[rung] = ensemble;
  const std::size_t chain = chain_on_[rung];
  groups_[chain / Chains::count].set_ensemble(chain % Chains::count, ensemble);
}

}  // namespace crowdspin::maxent
