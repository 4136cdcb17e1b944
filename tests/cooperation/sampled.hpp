#pragma once

#include "crowdspin/cooperation/rarities.hpp"
#include "crowdspin/tasks/memory_executor.hpp"

namespace crowdspin::cooperation {

template <class Run>
auto finish(Run run) {
  while (!run.finished()) run.advance();
  return run.tally();
}

struct Sampled {
  std::vector<SweepTally> tallies;
  SweepSummary summary;
};

inline Ensemble fixed_group(network::Network network, const std::vector<network::Node>& defectors,
                            const Traits& traits = {}, const Model& model = {},
                            std::uint64_t seed = 1) {
  Ensemble ensemble(std::make_shared<const network::Network>(std::move(network)), std::nullopt,
                    traits, model, RandomKey(seed));
  ensemble.place({Placement::Rule::listed, defectors.size(), defectors});
  return ensemble;
}

inline Sampled sample(const Ensemble& group, const std::vector<double>& temperatures,
                      const Batches& batches, std::uint64_t steps, bool narrow = false) {
  tasks::MemoryExecutor executor;
  const Sweeps sweep{{{group, temperatures, steps}}, batches, true};
  const std::vector<SweepTally> tallies = sweep.run(executor, "sampled")[0];
  const auto rarities = narrow ? find_rarities(sweep, tallies, executor) : std::vector<Rarity>();
  return {tallies, sweep.summarize(0, tallies, rarities)};
}

inline SweepSummary solve(const Clique& clique, const std::vector<double>& temperatures,
                          std::uint64_t steps) {
  tasks::MemoryExecutor executor;
  return ExactSweeps{{clique}, temperatures, steps}.run(executor, "solved")[0];
}

}  // namespace crowdspin::cooperation
