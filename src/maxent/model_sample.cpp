#include "maxent/model_sample.hpp"

#include "crowdspin/core/parallel.hpp"

namespace crowdspin::maxent {
namespace {

void record_chains(const Chains& chains, Patterns& patterns) {
  const Matrix<std::uint64_t> states = chains.states();
  for (std::size_t chain = 0; chain < Chains::count; ++chain) patterns.add(states.row(chain));
}

}  // namespace

ChainGroups::ChainGroups(const Patterns& data, const RandomKey& key) {
  for (std::size_t group = 0; group < count; ++group) {
    groups_.emplace_back(data.spins(), key.child(group));
    if (group % 2 == 0 && data.size() > 0) groups_.back().start_from(data);
  }
}

void ChainGroups::equilibrate(const Model& model, std::size_t sweeps) {
  const SamplerModel sampler(model);
  parallel_for(count, [&](std::size_t group) {
    for (std::size_t sweep = 0; sweep < sweeps; ++sweep) groups_[group].sweep(sampler);
  });
}

std::vector<Patterns> ChainGroups::draw_batch(const Model& model) {
  const SamplerModel sampler(model);
  std::vector<Patterns> batch(count, Patterns(model.spins));
  parallel_for(count, [&](std::size_t group) {
    for (std::size_t record = 0; record < records; ++record) {
      groups_[group].sweep(sampler);
      groups_[group].sweep(sampler);
      record_chains(groups_[group], batch[group]);
    }
  });
  return batch;
}

void ChainGroups::add_states_to(Patterns& patterns) const {
  for (const Chains& chains : groups_) record_chains(chains, patterns);
}

}  // namespace crowdspin::maxent
