#include "crowdspin/tasks/memory_executor.hpp"

#include <algorithm>

#include "crowdspin/core/interruption.hpp"
#include "crowdspin/core/memory.hpp"

namespace crowdspin::tasks {

StageRecord MemoryExecutor::begin_stage(const Stage& stage) {
  slabs_.clear();
  for (const SlabDataset& dataset : stage.slabs) {
    require_memory(dataset.bytes(), dataset.path,
                   "Give an --output, which takes it piece by piece.");
    slabs_.emplace_back(new char[static_cast<std::size_t>(dataset.bytes())]);
  }
  return {};
}

void MemoryExecutor::advance_stage(StageRun& run, double deadline) {
  const Interruptible interruptible(&observer().stop_requested);
  const auto wishes = [this] { return Wishes{.stop = observer().stop_requested}; };
  if (run.round(deadline, wishes).stop) throw Interrupted();
}

void MemoryExecutor::store_slabs(const Stage& stage, const SlabBatch& batch) {
  const auto place = [&](const SlabBatch& made) {
    for (std::size_t d = 0; d < slabs_.size(); ++d) {
      const std::size_t bytes = stage.slabs[d].bytes_of_each(stage.tasks);
      for (std::size_t k = 0; k < made.tasks.size(); ++k) {
        std::copy_n(&made.data[d][k * bytes], bytes, slabs_[d].get() + made.tasks[k] * bytes);
      }
    }
  };
  place(batch);
  // One rank at a time, so that the messages stay small however many ranks there are.
  for (int sender = 0; sender < ranks().size() && ranks().size() > 1; ++sender) {
    const bool sends = sender == ranks().rank();
    const std::vector<Bytes> all = ranks().all_gather(sends ? pack(batch) : Bytes());
    if (!sends) place(unpack<SlabBatch>(all[sender]));
  }
}

std::vector<Array> MemoryExecutor::end_stage(const Stage& stage, StageRecord&& /*record*/) {
  std::vector<Array> slabs;
  for (std::size_t d = 0; d < slabs_.size(); ++d) {
    slabs.emplace_back(stage.slabs[d].element, stage.slabs[d].shape,
                       std::shared_ptr<const char>(slabs_[d], slabs_[d].get()));
  }
  slabs_.clear();
  return slabs;
}

}  // namespace crowdspin::tasks
