#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "crowdspin/tasks/ranks.hpp"
#include "crowdspin/tasks/stage_record.hpp"
#include "crowdspin/tasks/task.hpp"

namespace crowdspin::tasks {

/// What any one rank may ask for at the end of a round.
struct Wishes {
  bool stop = false;
  bool checkpoint = false;
};

/// One stage's tasks on their way through rounds. All public calls but the queries are collective.
class StageRun {
 public:
  using Work = std::function<Bytes(Task&)>;
  /// Collective.
  using SlabStore = std::function<void(const SlabBatch&)>;

  StageRun(Ranks& ranks, const Stage& stage, Work work, StageRecord start, SlabStore store_slabs,
           double free_bytes, const std::atomic<bool>& stop_requested);

  [[nodiscard]] const Stage& stage() const { return stage_; }
  [[nodiscard]] bool finished() const { return done_ == stage_.tasks; }
  [[nodiscard]] double progress() const { return static_cast<double>(done_) + paused_share_; }
  /// That of a paused task.
  [[nodiscard]] const std::string& status() const { return status_; }

  /// Works until `deadline`, or for one task or slice if that has passed. Then stores the slabs,
  /// exchanges the rows, and returns what any rank's `wishes` asked for.
  Wishes round(double deadline, const std::function<Wishes()>& wishes);

  /// The state so far. Paused tasks' states are complete on the root alone.
  StageRecord& record();

 private:
  struct Report;
  struct Turn;

  [[nodiscard]] std::vector<std::size_t> deal() const;
  [[nodiscard]] std::size_t worker_count(std::size_t tasks) const;
  [[nodiscard]] Task task_for(std::size_t index);
  void lend_slabs(Task& task, std::size_t place);
  std::vector<Turn> work_on(const std::vector<std::size_t>& indices, double deadline);
  void hand_over_slabs(const std::vector<Turn>& turns);
  Wishes merge(const std::vector<Bytes>& reports);

  Ranks& ranks_;
  const Stage& stage_;
  Work work_;
  StageRecord record_;
  SlabStore store_slabs_;
  double free_bytes_;
  const std::atomic<bool>& stop_requested_;
  std::vector<Worker> workers_;
  SlabBatch batch_;  ///< Kept from round to round, since fresh memory is slow.
  std::map<std::size_t, Task> paused_here_;
  std::map<std::size_t, int> owners_;  ///< A paused task stays on its rank.
  std::size_t done_ = 0;
  double paused_share_ = 0;
  std::string status_;
  double last_recorded_;
};

}  // namespace crowdspin::tasks
