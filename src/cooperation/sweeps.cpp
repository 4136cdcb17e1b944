#include "crowdspin/cooperation/sweeps.hpp"

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/error.hpp"

namespace crowdspin::cooperation {
namespace {

using tasks::Stage;
using tasks::Task;

std::size_t temperature_blocks(const SweepPlan& plan) {
  return (plan.temperatures.size() + max_lanes - 1) / max_lanes;
}

void append_block(SweepTally& tally, SweepTally block) {
  if (tally.averages.empty()) {
    tally = std::move(block);
    return;
  }
  append(tally.averages, block.averages);
  append(tally.by_node, block.by_node);
}

}  // namespace

Stage Sweeps::stage(std::string name) const {
  Stage stage{.name = std::move(name),
              .tasks = plans.size() * batches_run() * temperature_blocks(plans[0])};
  for (const auto& [ensemble, temperatures, steps] : plans) {
    const double nodes = by_node ? static_cast<double>(ensemble.network().nodes()) : 0;
    const auto lanes = static_cast<double>(std::min(temperatures.size(), max_lanes));
    // Beside a step of 64 lanes with one replica: more lanes, or noise for more replicas.
    const double step_factor =
        std::max(lanes / word_lanes, 1 + static_cast<double>(batches.size(0)) / 40);
    stage.task_seconds +=
        step_factor * ensemble.batch_seconds(steps) / static_cast<double>(plans.size());
    stage.row_bytes =
        lanes * (3 * sizeof(Averages) + nodes * sizeof(NodeTally)) + nodes * sizeof(network::Node);
    stage.task_bytes = std::max(stage.task_bytes,
                                ensemble.batch_bytes() + 3 * nodes * max_lanes + stage.row_bytes);
  }
  return stage;
}

std::vector<std::vector<SweepTally>> Sweeps::run(tasks::Executor& executor,
                                                 std::string name) const {
  const std::size_t blocks = temperature_blocks(plans[0]);
  const auto run_task = [&](Task& task) {
    const SweepPlan& plan = plans[task.index() / blocks / batches_run()];
    const std::size_t batch = task.index() / blocks % batches_run();
    const auto left = std::span(plan.temperatures).subspan(task.index() % blocks * max_lanes);
    auto& state = task.state([&] {
      const auto group = plan.ensemble.group(batch, batch == batches.count());
      return BatchRun<SweepRun>{
          group, SweepRun(*group, left.first(std::min(left.size(), max_lanes)), batches.size(batch),
                          plan.steps, by_node, plan.ensemble.run_key(batch))};
    });
    return finish_run(task, state.run, plan.steps);
  };
  std::vector<SweepTally> rows = executor.run(stage(std::move(name)), run_task).rows;

  std::vector tallies(plans.size(), std::vector<SweepTally>(batches_run()));
  for (std::size_t task = 0; task < rows.size(); ++task) {
    const std::size_t batch = task / blocks;
    append_block(tallies[batch / batches_run()][batch % batches_run()],
                 std::exchange(rows[task], {}));
  }
  return tallies;
}

SweepSummary Sweeps::summarize(std::size_t plan, std::span<const SweepTally> tallies,
                               std::span<const Rarity> rarities) const {
  const Ensemble& ensemble = plans[plan].ensemble;
  return summarize_sweep(plans[plan].temperatures, batches, tallies, ensemble.network().nodes(),
                         ensemble.model(), rarities);
}

Stage ExactSweeps::stage(std::string name) const {
  Stage stage{.name = std::move(name),
              .tasks = cliques.size() * temperatures.size(),
              .row_bytes = sizeof(Averages)};
  for (const Clique& clique : cliques) {
    const auto size = static_cast<double>(clique.size);
    if (size > 5000 || size * static_cast<double>(steps_of(clique)) > 1e11) {
      throw InputError(
          "A clique is solved exactly up to 5,000 members, and up to 1e11 members times --steps. "
          "Sample it with --method metropolis.");
    }
    stage.task_seconds += 1e-6 * size / static_cast<double>(cliques.size());
  }
  return stage;
}

std::vector<SweepSummary> ExactSweeps::run(tasks::Executor& executor, std::string name) const {
  const std::size_t count = temperatures.size();
  const auto solve = [&](Task& task) {
    const Clique& clique = cliques[task.index() / count];
    const std::uint64_t length = steps_of(clique);
    const auto make = [&] { return ExactRun(clique, temperatures[task.index() % count], length); };
    return finish_run(task, task.state(make), length);
  };
  const auto rows = executor.run(stage(std::move(name)), solve).rows;
  std::vector<SweepSummary> summaries;
  for (std::size_t index = 0; index < cliques.size(); ++index) {
    const auto own = std::span(rows).subspan(index * count, count);
    summaries.push_back(summarize_exact_sweep(temperatures, own, cliques[index]));
  }
  return summaries;
}

}  // namespace crowdspin::cooperation
