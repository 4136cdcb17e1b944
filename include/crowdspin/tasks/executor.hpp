#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "crowdspin/tasks/observer.hpp"
#include "crowdspin/tasks/stage_run.hpp"

namespace crowdspin::tasks {

template <class Row>
struct Outcome {
  std::vector<Row> rows;  ///< What each task returned, in task order.
  std::vector<std::int64_t> sum;
  std::vector<Array> slabs;  ///< Without their values if those went to a file.
};

struct StageTimes {
  std::size_t tasks = 0;
  double seconds = 0;  ///< On the wall, over all starts.
  TaskTimes inside;
};

/// Shares stages among ranks and threads. Every rank makes the same calls in the same order, and
/// gets the same results. MemoryExecutor keeps all in memory; runner::Runner adds checkpoints.
class Executor {
 public:
  Executor(Ranks& ranks, Observer& observer) : ranks_(ranks), observer_(observer) {}
  virtual ~Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  /// Call it before any work, with the stages to come (estimates will do). It refuses a study that
  /// does not fit in memory, naming `remedy`. `held_bytes` is what each rank holds throughout, and
  /// `output_bytes` leaves out slabs.
  void plan(const std::vector<Stage>& stages, double held_bytes, double output_bytes,
            std::string_view remedy);

  /// `work(Task&)` returns nothing, or a row of any type that `pack` takes.
  template <class Work>
  auto run(const Stage& stage, const Work& work) {
    using Returned = std::invoke_result_t<Work, Task&>;
    using Row = std::conditional_t<std::is_void_v<Returned>, std::monostate, Returned>;
    Outcome<Row> outcome;
    const auto packed_work = [&work](Task& task) {
      if constexpr (std::is_void_v<Returned>) {
        work(task);
        return Bytes();
      } else {
        return pack(work(task));
      }
    };
    outcome.slabs = run_packed(stage, packed_work, [&](const StageRecord& record) {
      outcome.sum = record.sum;
      if constexpr (!std::is_void_v<Returned>) {
        for (const auto& row : record.rows) outcome.rows.push_back(unpack<Row>(*row));
      }
    });
    return outcome;
  }

  [[nodiscard]] Ranks& ranks() const { return ranks_; }
  [[nodiscard]] Observer& observer() const { return observer_; }
  /// False on a rank whose results nobody will read.
  [[nodiscard]] virtual bool keeps_results() const { return true; }
  /// Of the stages that have run.
  [[nodiscard]] const std::map<std::string, StageTimes>& times() const { return times_; }

 protected:
  virtual void planned(const Estimate& estimate) { observer_.planned(estimate); }
  /// What has been done of the stage before, if anything.
  virtual StageRecord begin_stage(const Stage& stage) = 0;
  /// One round, which should end at `deadline`. A stop throws.
  virtual void advance_stage(StageRun& run, double deadline) = 0;
  virtual void store_slabs(const Stage& stage, const SlabBatch& batch) = 0;
  /// Returns the slabs.
  virtual std::vector<Array> end_stage(const Stage& stage, StageRecord&& record) = 0;

 private:
  std::vector<Array> run_packed(const Stage& stage, const StageRun::Work& work,
                                const std::function<void(const StageRecord&)>& take);

  Ranks& ranks_;
  Observer& observer_;
  double held_bytes_ = 0;
  std::map<std::string, double> seconds_to_come_;
  std::map<std::string, StageTimes> times_;
};

}  // namespace crowdspin::tasks
