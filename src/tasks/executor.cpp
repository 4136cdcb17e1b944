#include "crowdspin/tasks/executor.hpp"

#include <omp.h>

#include <algorithm>

#include "crowdspin/core/clock.hpp"
#include "crowdspin/core/memory.hpp"

namespace crowdspin::tasks {

void Executor::plan(const std::vector<Stage>& stages, double held_bytes, double output_bytes,
                    std::string_view remedy) {
  const int threads = omp_get_max_threads();
  std::int64_t all_threads = threads;
  ranks_.sum({&all_threads, 1});
  double one_worker = 0;
  double all_workers = 0;
  for (const Stage& stage : stages) {
    const std::size_t workers = std::min<std::size_t>(stage.tasks, threads);
    one_worker = std::max(one_worker, stage.worker_bytes());
    all_workers = std::max(all_workers, static_cast<double>(workers) * stage.worker_bytes());
    held_bytes += stage.result_bytes();
    output_bytes += stage.slab_bytes();
    seconds_to_come_[stage.name] = stage.expected_seconds(static_cast<int>(all_threads));
  }
  require_memory(held_bytes + one_worker, "this job", remedy);
  held_bytes_ = held_bytes;
  constexpr double program_bytes = 30e6;
  planned({stages, ranks_.size(), threads, static_cast<int>(all_threads),
           std::min(program_bytes + held_bytes + all_workers, memory_budget()), output_bytes});
}

std::vector<Array> Executor::run_packed(const Stage& stage, const StageRun::Work& work,
                                        const std::function<void(const StageRecord&)>& take) {
  StageRecord start = begin_stage(stage);
  start.rows.resize(stage.tasks);
  start.sum.resize(stage.sum_size);
  StageRun run(
      ranks_, stage, work, std::move(start), [&](const auto& batch) { store_slabs(stage, batch); },
      memory_budget() - held_bytes_, observer_.stop_requested);

  Progress progress{stage, run.progress()};
  seconds_to_come_.erase(stage.name);
  for (const auto& later : seconds_to_come_) progress.seconds_later += later.second;
  observer_.began(progress);
  // A round is long enough to make its exchange cheap, and short enough to notice a failed rank.
  const double round_seconds = ranks_.size() == 1 && observer_.is_watched() ? 0.5 : 2;
  for (const double began = elapsed_seconds(); !run.finished();) {
    advance_stage(run, elapsed_seconds() + round_seconds);
    progress.done = run.progress();
    progress.status = run.status();
    progress.seconds = elapsed_seconds() - began;
    if (!run.finished()) observer_.advanced(progress);
  }
  observer_.ended(progress);

  StageRecord& record = run.record();
  times_[stage.name] = {stage.tasks, record.seconds, record.task_times};
  take(record);
  return end_stage(stage, std::move(record));
}

}  // namespace crowdspin::tasks
