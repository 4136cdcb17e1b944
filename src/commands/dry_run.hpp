#pragma once

#include <optional>
#include <set>
#include <string>

#include "crowdspin/tasks/executor.hpp"

namespace crowdspin::commands {

/// Runs the first seconds of a study, keeps nothing, and tells what the whole would take. A stage
/// needs the results of those before it, so the ones that are not reached cannot be timed.
class DryRun final : public tasks::Executor {
 public:
  using Executor::Executor;

  /// Calls `study`, which uses this executor, and adds the estimate to the summary.
  void estimate(const std::function<void()>& study);

 private:
  struct Sampled {};

  void planned(const tasks::Estimate& estimate) override;
  tasks::StageRecord begin_stage(const tasks::Stage& stage) override;
  void advance_stage(tasks::StageRun& run, double deadline) override;
  void store_slabs(const tasks::Stage& /*stage*/, const tasks::SlabBatch& /*batch*/) override {}
  std::vector<tasks::Array> end_stage(const tasks::Stage& stage,
                                      tasks::StageRecord&& record) override;

  bool work_until(tasks::StageRun& run, double time);
  void record(const tasks::Stage& stage, double seconds);
  std::string scale_untimed_stages();

  tasks::Estimate estimate_;
  std::set<std::string> timed_;
  double end_of_sample_ = 0;
  double timed_seconds_ = 0;    ///< What the timed stages take,
  double guessed_seconds_ = 0;  ///< and what the study had expected of them.
};

}  // namespace crowdspin::commands
