#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands/job.hpp"
#include "crowdspin/cooperation/ensemble.hpp"
#include "crowdspin/cooperation/sweep_summary.hpp"

namespace crowdspin::commands {

/// The state of a task: a batch's run, with the group that it refers to.
template <class Run>
struct BatchRun {
  std::shared_ptr<const cooperation::Group> group;
  Run run;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(run);
  }
};

template <class Run>
auto finish_run(Task& task, Run& run, std::uint64_t steps) {
  for (run.advance(); !run.finished(); run.advance()) {
    task.pause_point(static_cast<double>(run.steps_done()) / static_cast<double>(steps));
  }
  return run.tally();
}

struct SweepPlan {
  cooperation::Ensemble ensemble;
  std::vector<double> temperatures;
  std::uint64_t steps;
};

/// Metropolis sweeps with equally many temperatures, as one stage. A task is one batch of one plan
/// at up to 64 temperatures.
struct Sweeps {
  std::vector<SweepPlan> plans;
  cooperation::Batches batches;
  bool by_node = false;

  [[nodiscard]] Stage stage(std::string name) const;
  /// For each plan, a tally for each batch.
  std::vector<std::vector<cooperation::SweepTally>> run(Job& job, std::string name) const;
  [[nodiscard]] cooperation::SweepSummary summarize(
      std::size_t plan, std::span<const cooperation::SweepTally> tallies) const;
};

/// "96 replicas in 32 independent batches".
std::string describe_batches(const cooperation::Batches& batches);

/// Stores `path` and `path_error`.
void put_estimates(Job& job, const std::string& path, const cooperation::Estimates& estimates,
                   const store::Shape& shape, std::string_view unit);

}  // namespace crowdspin::commands
