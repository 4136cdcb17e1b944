#include "commands/dry_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "crowdspin/core/clock.hpp"
#include "crowdspin/core/duration.hpp"
#include "crowdspin/core/interruption.hpp"

namespace crowdspin::commands {
namespace {

constexpr double sample_seconds = 3;
/// Of the sample, this much goes by before the pace is measured, since tasks begin by setting up.
constexpr double warm_up_seconds = 1;

}  // namespace

void DryRun::planned(const tasks::Estimate& estimate) {
  estimate_ = estimate;
  end_of_sample_ = elapsed_seconds() + sample_seconds;
  observer().mute(true);
}

tasks::StageRecord DryRun::begin_stage(const tasks::Stage& /*stage*/) { return {}; }

/// Returns whether the stage has ended. All ranks return after the same round.
bool DryRun::work_until(tasks::StageRun& run, double time) {
  const auto wishes = [&] {
    return tasks::Wishes{.stop = observer().stop_requested,
                         .checkpoint = elapsed_seconds() >= time};
  };
  while (!run.finished()) {
    const tasks::Wishes agreed = run.round(time, wishes);
    if (agreed.stop) throw Interrupted();
    if (agreed.checkpoint) break;
  }
  return run.finished();
}

void DryRun::advance_stage(tasks::StageRun& run, double /*deadline*/) {
  const tasks::Stage& stage = run.stage();
  const double start = elapsed_seconds();
  work_until(run, start + warm_up_seconds);
  const double warm = elapsed_seconds();
  const double done_when_warm = run.progress();
  if (work_until(run, std::max(end_of_sample_, warm + warm_up_seconds))) {
    return record(stage, elapsed_seconds() - start);
  }
  if (run.progress() > done_when_warm) {
    // Each thread has a task at a time, so the last turn takes as long as a full one.
    const auto tasks = static_cast<double>(stage.tasks);
    const double at_once =
        stage.threads_inside ? 1 : std::min<double>(tasks, estimate_.all_threads);
    const double left = std::ceil(tasks / at_once) * at_once - done_when_warm;
    record(stage,
           warm - start + left * (elapsed_seconds() - warm) / (run.progress() - done_when_warm));
  }
  throw Sampled{};
}

void DryRun::record(const tasks::Stage& stage, double seconds) {
  std::vector<tasks::Stage>& stages = estimate_.stages;
  auto listed = std::ranges::find(stages, stage.name, &tasks::Stage::name);
  if (listed == stages.end()) listed = stages.insert(listed, stage);
  *listed = stage;
  listed->task_seconds = 1;
  listed->task_seconds = seconds / listed->expected_seconds(estimate_.all_threads);
  timed_.insert(stage.name);
  timed_seconds_ += seconds;
  guessed_seconds_ += stage.expected_seconds(estimate_.all_threads);
}

std::vector<tasks::Array> DryRun::end_stage(const tasks::Stage& stage,
                                            tasks::StageRecord&& /*record*/) {
  return tasks::without_values(stage.slabs);
}

/// Returns a line on how far off they may be.
std::string DryRun::scale_untimed_stages() {
  // A short sample says little about how wrong the study's expectations are.
  const double factor = (timed_seconds_ + 0.1) / (guessed_seconds_ + 0.1);
  double untimed = 0;
  for (tasks::Stage& stage : estimate_.stages) {
    if (timed_.contains(stage.name)) continue;
    untimed += stage.expected_seconds(estimate_.all_threads);
    stage.task_seconds *= factor;
  }
  // With nothing timed, the stage is a fit that cannot tell how many steps it will need.
  const double most = timed_.empty() ? 30 : 4;
  return fmt::format("Timed {} of {} stages. Allow {} to {}.", timed_.size(),
                     estimate_.stages.size(),
                     describe_seconds(timed_seconds_ / 2 + untimed * std::min(factor, 1.0) / 4),
                     describe_seconds(timed_seconds_ * 2 + untimed * std::max(factor, 1.0) * most));
}

void DryRun::estimate(const std::function<void()>& study) {
  try {
    study();
    std::erase_if(estimate_.stages, [this](auto& stage) { return !timed_.contains(stage.name); });
  } catch (const Sampled&) {
    // The rest is estimated.
  }
  observer().mute(false);
  const std::string range = scale_untimed_stages();
  observer().say(estimate_.describe());
  if (!estimate_.stages.empty()) observer().say(range);
}

}  // namespace crowdspin::commands
