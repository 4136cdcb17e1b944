#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crowdspin/cooperation/ensemble.hpp"
#include "crowdspin/cooperation/sweep_summary.hpp"
#include "crowdspin/tasks/executor.hpp"

namespace crowdspin::cooperation {

/// The state of a task: a batch's run, with the group that it refers to.
template <class Run>
struct BatchRun {
  std::shared_ptr<const Group> group;
  Run run;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(run);
  }
};

template <class Run>
auto finish_run(tasks::Task& task, Run& run, std::uint64_t steps) {
  for (run.advance(); !run.finished(); run.advance()) {
    task.pause_point(
        std::min(static_cast<double>(run.steps_done()) / static_cast<double>(steps), 1.0));
  }
  return run.tally();
}

struct SweepPlan {
  Ensemble ensemble;
  std::vector<double> temperatures;
  std::uint64_t steps;
};

/// Metropolis sweeps with equally many temperatures, as one stage. A task is one batch of one plan
/// at up to `max_lanes` temperatures.
struct Sweeps {
  std::vector<SweepPlan> plans;
  Batches batches;
  bool by_node = false;
  bool try_hub = false;  ///< Adds a batch in which the hub defects, for the errors alone.

  [[nodiscard]] std::size_t batches_run() const { return batches.count() + (try_hub ? 1 : 0); }
  [[nodiscard]] tasks::Stage stage(std::string name) const;
  /// For each plan, a tally for each batch.
  std::vector<std::vector<SweepTally>> run(tasks::Executor& executor, std::string name) const;
  [[nodiscard]] SweepSummary summarize(std::size_t plan, std::span<const SweepTally> tallies,
                                       std::span<const Rarity> rarities = {}) const;
};

/// The length of a run, unless a user gives one.
constexpr std::uint64_t default_steps(std::size_t nodes) { return 2000 * nodes; }

/// Sweeps of cliques without sampling, as one stage. A task is one clique at one temperature.
struct ExactSweeps {
  std::vector<Clique> cliques;
  std::vector<double> temperatures;
  std::optional<std::uint64_t> steps = {};

  [[nodiscard]] std::uint64_t steps_of(const Clique& clique) const {
    return steps.value_or(default_steps(clique.size));
  }
  /// Refuses a clique or a run beyond the limits of the exact method.
  [[nodiscard]] tasks::Stage stage(std::string name) const;
  std::vector<SweepSummary> run(tasks::Executor& executor, std::string name) const;
};

}  // namespace crowdspin::cooperation
