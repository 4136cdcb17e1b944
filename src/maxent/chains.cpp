#include "crowdspin/maxent/chains.hpp"

#include <numeric>

namespace crowdspin::maxent {

SamplerModel::SamplerModel(const Model& model)
    : spins(model.spins),
      fields(model.spins + model.spins % 2),
      couplings(fields.size(), fields.size()) {
  for (std::size_t i = 0; i < model.spins; ++i) {
    fields[i] = static_cast<float>(model.parameters[i]);
    for (std::size_t j = 0; j < i; ++j) {
      couplings(i, j) = couplings(j, i) = static_cast<float>(model.coupling(i, j));
    }
  }
  const std::span values = model.potential();
  for (std::size_t up = 0; up < values.size(); ++up) {
    potential.push_back(static_cast<float>(values[up] / 2));
    if (up > 0) rises.push_back(static_cast<float>((values[up] - values[up - 1]) / 2));
  }
}

Chains::Chains(std::size_t spins, const RandomKey& key)
    : spins_(spins), signs_(spins + spins % 2), random_(key) {
  for (Lanes& lanes : signs_) {
    const std::uint64_t bits = random_();
    for (std::size_t chain = 0; chain < count; ++chain) {
      lanes[chain] = static_cast<float>(spin_value(State(&bits, 1), chain));
    }
  }
}

void Chains::start_from(const Patterns& patterns) {
  std::vector<double> running(patterns.size());
  std::partial_sum(patterns.counts().begin(), patterns.counts().end(), running.begin());
  for (std::size_t chain = 0; chain < count; ++chain) {
    const auto drawn = std::ranges::lower_bound(running, random_.uniform() * running.back());
    const State state = patterns.state(drawn - running.begin());
    for (std::size_t i = 0; i < spins_; ++i) {
      signs_[i][chain] = static_cast<float>(spin_value(state, i));
    }
  }
}

void Chains::set_ensemble(std::size_t chain, const Ensemble& ensemble) {
  ensembles_.slopes[chain] = static_cast<float>(-2 / ensemble.temperature);
  ensembles_.fewest[chain] = static_cast<float>(ensemble.fewest);
  ensembles_.most[chain] = static_cast<float>(ensemble.most);
  ensembles_.half_stiffness[chain] = static_cast<float>(ensemble.stiffness / 2);
}

}  // namespace crowdspin::maxent
