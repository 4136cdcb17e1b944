#pragma once

#include <memory>
#include <vector>

#include "crowdspin/tasks/executor.hpp"

namespace crowdspin::tasks {

/// Runs stages on all threads, and touches no file. A stop throws Interrupted.
class MemoryExecutor : public Executor {
 public:
  /// One rank, in silence.
  MemoryExecutor() : Executor(alone_, silent_) {}
  /// Every rank gets all results.
  MemoryExecutor(Ranks& ranks, Observer& observer) : Executor(ranks, observer) {}

 private:
  StageRecord begin_stage(const Stage& stage) override;
  void advance_stage(StageRun& run, double deadline) override;
  void store_slabs(const Stage& stage, const SlabBatch& batch) override;
  std::vector<Array> end_stage(const Stage& stage, StageRecord&& record) override;

  Ranks alone_;
  Observer silent_;
  std::vector<std::shared_ptr<char[]>> slabs_;
};

}  // namespace crowdspin::tasks
