#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <typeindex>
#include <utility>
#include <vector>

#include "crowdspin/tasks/ranks.hpp"
#include "crowdspin/tasks/stage.hpp"

namespace crowdspin::tasks {

/// What one thread keeps from task to task within a stage.
struct Worker {
  std::vector<std::int64_t> sum;
  std::map<std::type_index, std::shared_ptr<void>> scratch;
  std::optional<std::size_t> prepared;
};

/// When threads stop taking tasks.
struct RoundEnd {
  double deadline = 0;
  const std::atomic<bool>& stop_requested;
  std::atomic<bool> early = false;  ///< A task has failed or paused.
  Ranks* in_step = nullptr;         ///< Ranks that must all end the round at the same point.

  [[nodiscard]] bool reached() const;
};

/// One task's view of the executor. Tasks never call MPI or HDF5.
class Task {
 public:
  [[nodiscard]] std::size_t index() const { return index_; }

  /// Add to these. They hold other tasks' counts too.
  std::span<std::int64_t> sum();

  /// This task's part of the stage's dataset number `which`, zero at first. A long task fills it
  /// after its last pause point.
  template <class T>
  std::span<T> slab(std::size_t which = 0) {
    const std::span<char> bytes = slab_bytes(which, element_of<T>);
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  /// The thread's workspace of this type, made by `make()` at its first use in the stage. Results
  /// must not depend on what earlier tasks left in it.
  template <class Make>
  auto& scratch(const Make& make) {
    using T = decltype(make());
    std::shared_ptr<void>& slot = worker_->scratch[typeid(T)];
    if (!slot) slot = std::shared_ptr<T>(new T(make()));
    return *static_cast<T*>(slot.get());
  }

  /// For consecutive tasks that begin alike, as by loading one surrogate into scratch: calls
  /// `begin()` unless the thread's last call had the same `group`.
  template <class Begin>
  void prepare(std::size_t group, const Begin& begin) {
    if (std::exchange(worker_->prepared, group) != group) begin();
  }

  /// The state of a long task, made by `make()`. After a pause the task's function is entered
  /// again and gets the same object, so the object must not refer to the function's locals or to
  /// scratch. After a resume it gets a new one, with the members that `serialize` names restored.
  ///
  ///     Chain& chain = task.state([&] { return Chain(network, key.child(task.index())); });
  ///     while (!chain.finished()) {
  ///       chain.advance(slice);
  ///       task.pause_point(chain.share_done());
  ///     }
  template <class Make>
  auto& state(const Make& make) {
    using T = decltype(make());
    if (!state_) {
      const std::shared_ptr<T> made(new T(make()));
      if (!stored_state_.empty()) unpack_into(stored_state_, *made);
      stored_state_ = Bytes();
      save_ = [object = made.get()] { return pack(*object); };
      state_ = made;
    }
    return *static_cast<T*>(state_.get());
  }

  /// Leaves the task here, by an exception, if the round is over. Call it every 0.1 s or so, and
  /// not from inside parallel_for.
  void pause_point(double share_done = 0);
  /// Where a task stands that cannot know its share, as in "step 3", for the progress line.
  void set_status(std::string status) { status_ = std::move(status); }

 private:
  friend class StageRun;
  struct Paused {};

  Task(const Stage& stage, std::size_t index) : stage_(&stage), index_(index) {}
  std::span<char> slab_bytes(std::size_t which, Element element);
  [[nodiscard]] Bytes saved_state() const { return state_ ? save_() : stored_state_; }

  const Stage* stage_;
  std::size_t index_;
  Worker* worker_ = nullptr;
  const RoundEnd* round_end_ = nullptr;
  std::vector<std::span<char>> slabs_;  ///< In the round's batch.
  std::shared_ptr<void> state_;
  std::function<Bytes()> save_;
  Bytes stored_state_;
  double share_done_ = 0;
  std::string status_;
};

}  // namespace crowdspin::tasks
