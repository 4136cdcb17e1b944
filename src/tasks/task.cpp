#include "crowdspin/tasks/task.hpp"

#include "crowdspin/core/clock.hpp"

namespace crowdspin::tasks {

bool RoundEnd::reached() const { return early || stop_requested || elapsed_seconds() >= deadline; }

std::span<std::int64_t> Task::sum() {
  worker_->sum.resize(stage_->sum_size);
  return worker_->sum;
}

std::span<char> Task::slab_bytes(std::size_t which, Element element) {
  const SlabDataset& dataset = stage_->slabs.at(which);
  if (dataset.element != element) throw std::logic_error(dataset.path + " has another type");
  return slabs_[which];
}

void Task::pause_point(double share_done) {
  share_done_ = share_done;
  std::int64_t reached = state_ && round_end_->reached() ? 1 : 0;
  if (round_end_->in_step != nullptr) round_end_->in_step->sum({&reached, 1});
  if (reached > 0) throw Paused{};
}

}  // namespace crowdspin::tasks
