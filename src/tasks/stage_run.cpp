#include "crowdspin/tasks/stage_run.hpp"

#include <omp.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "crowdspin/core/clock.hpp"
#include "crowdspin/core/parallel.hpp"
#include "crowdspin/core/team.hpp"

namespace crowdspin::tasks {

/// What a rank tells the others after a round.
struct StageRun::Report {
  std::vector<std::size_t> finished;
  std::vector<Bytes> rows;
  std::map<std::size_t, double> paused;  ///< With the share that is done.
  std::string status;
  TaskTimes task_times;
  Wishes wishes;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(finished, rows, paused, status, task_times, wishes);
  }
};

/// What a round made of one task.
struct StageRun::Turn {
  Task task;
  std::optional<Bytes> row{};  ///< Unset if the task has paused.
  double seconds = 0;
};

StageRun::StageRun(Ranks& ranks, const Stage& stage, Work work, StageRecord start,
                   SlabStore store_slabs, double free_bytes,
                   const std::atomic<bool>& stop_requested)
    : ranks_(ranks),
      stage_(stage),
      work_(std::move(work)),
      record_(std::move(start)),
      store_slabs_(std::move(store_slabs)),
      free_bytes_(free_bytes),
      stop_requested_(stop_requested),
      workers_(omp_get_max_threads()),
      done_(std::ranges::count_if(record_.rows, [](const auto& row) { return row.has_value(); })),
      last_recorded_(elapsed_seconds()) {
  for (auto& [index, state] : std::exchange(record_.paused, {})) {
    const int owner = static_cast<int>(owners_.size()) % ranks_.size();
    owners_[index] = owner;
    if (owner != ranks_.rank() && !stage_.ranks_inside) continue;
    paused_here_.emplace(index, Task(stage_, index)).first->second.stored_state_ = std::move(state);
  }
}

/// This rank's tasks for a round: its paused ones, then its turn of those that nobody has begun.
/// What a rank does not reach is dealt anew, so faster ranks end up doing more.
std::vector<std::size_t> StageRun::deal() const {
  if (stage_.ranks_inside) return {0};
  constexpr double slab_buffer_bytes = 32e6;
  const double slab = stage_.slab_bytes() / static_cast<double>(stage_.tasks);
  const std::size_t most =
      slab == 0 ? 1 << 16
                : std::max(workers_.size(),
                           static_cast<std::size_t>(std::min(1024.0, slab_buffer_bytes / slab)));

  std::vector<std::size_t> mine;
  std::vector<std::size_t> loads(ranks_.size());
  for (const auto& [index, owner] : owners_) {
    ++loads[owner];
    if (owner == ranks_.rank()) mine.push_back(index);
  }
  std::size_t next = 0;
  for (std::size_t level = 0; mine.size() < most; ++level) {
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      if (loads[rank] > level) continue;
      while (next < stage_.tasks && (record_.rows[next] || owners_.contains(next))) ++next;
      if (next == stage_.tasks) return mine;
      if (rank == ranks_.rank()) mine.push_back(next);
      ++next;
    }
  }
  return mine;
}

std::size_t StageRun::worker_count(std::size_t tasks) const {
  if (stage_.threads_inside && tasks < workers_.size()) return 1;
  const double fitting = free_bytes_ / (stage_.worker_bytes() + 1);
  const double wanted = static_cast<double>(std::min(tasks, workers_.size()));
  return static_cast<std::size_t>(std::max(1.0, std::min(wanted, fitting)));
}

Task StageRun::task_for(std::size_t index) {
  const auto paused = paused_here_.find(index);
  return paused == paused_here_.end() ? Task(stage_, index) : std::move(paused->second);
}

void StageRun::lend_slabs(Task& task, std::size_t place) {
  task.slabs_.clear();
  for (std::size_t d = 0; d < stage_.slabs.size(); ++d) {
    const std::size_t bytes = stage_.slabs[d].bytes_of_each(stage_.tasks);
    std::ranges::fill(task.slabs_.emplace_back(batch_.data[d].data() + place * bytes, bytes), 0);
  }
}

/// Takes the tasks in order until the round ends, and returns those that were begun, by index.
std::vector<StageRun::Turn> StageRun::work_on(const std::vector<std::size_t>& indices,
                                              double deadline) {
  batch_.data.resize(stage_.slabs.size());
  for (std::size_t d = 0; d < stage_.slabs.size(); ++d) {
    batch_.data[d].resize(indices.size() * stage_.slabs[d].bytes_of_each(stage_.tasks));
  }
  RoundEnd end{.deadline = deadline, .stop_requested = stop_requested_};
  std::optional<Team> team;
  if (stage_.ranks_inside) {
    end.in_step = &ranks_;
    team.emplace(ranks_.rank(), ranks_.size(),
                 [&](Bytes bytes) { return ranks_.all_gather(std::move(bytes)); });
  }
  std::atomic<std::size_t> next = 0;
  std::vector<std::vector<Turn>> taken(worker_count(indices.size()));
  // A single worker runs outside any parallel region, which leaves the threads to its task.
  parallel_for(taken.size(), [&](std::size_t worker) {
    for (std::size_t place = next++; place < indices.size(); place = next++) {
      Turn& turn = taken[worker].emplace_back(Turn{task_for(indices[place])});
      turn.task.worker_ = &workers_[worker];
      turn.task.round_end_ = &end;
      const double start = elapsed_seconds();
      lend_slabs(turn.task, place);
      try {
        turn.row = work_(turn.task);
        turn.task.state_.reset();
      } catch (const Task::Paused&) {
        end.early = true;
      } catch (...) {
        end.early = true;
        throw;
      }
      turn.seconds = elapsed_seconds() - start;
      if (end.reached()) return;
    }
  });
  std::vector<Turn> turns = std::move(taken.front());
  for (std::size_t worker = 1; worker < taken.size(); ++worker) {
    std::ranges::move(taken[worker], std::back_inserter(turns));
  }
  std::ranges::sort(turns, {}, [](const Turn& turn) { return turn.task.index_; });
  return turns;
}

void StageRun::hand_over_slabs(const std::vector<Turn>& turns) {
  batch_.tasks.clear();
  for (const Turn& turn : turns) {
    if (!turn.row) continue;
    // Close the holes that paused tasks leave.
    for (std::size_t d = 0; d < stage_.slabs.size(); ++d) {
      const std::span<char> slab = turn.task.slabs_[d];
      std::memmove(batch_.data[d].data() + batch_.tasks.size() * slab.size(), slab.data(),
                   slab.size());
    }
    batch_.tasks.push_back(turn.task.index_);
  }
  store_slabs_(batch_);
}

Wishes StageRun::merge(const std::vector<Bytes>& reports) {
  Wishes wishes;
  owners_.clear();
  paused_share_ = 0;
  status_.clear();
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    auto report = unpack<Report>(reports[rank]);
    for (std::size_t k = 0; k < report.rows.size(); ++k) {
      record_.rows[report.finished[k]] = std::move(report.rows[k]);
    }
    done_ += report.rows.size();
    for (const auto& [index, share] : report.paused) {
      owners_[index] = rank;
      paused_share_ += std::clamp(share, 0.0, 1.0);
    }
    if (status_.empty()) status_ = report.status;
    record_.task_times.add(report.task_times);
    wishes.stop |= report.wishes.stop;
    wishes.checkpoint |= report.wishes.checkpoint;
  }
  return wishes;
}

Wishes StageRun::round(double deadline, const std::function<Wishes()>& wishes) {
  std::vector<std::size_t> indices = deal();
  if (!stage_.slabs.empty()) std::ranges::sort(indices);  // The batch is in the file's order.
  std::vector<Turn> turns = work_on(indices, deadline);
  if (!stage_.slabs.empty()) hand_over_slabs(turns);

  Report report;
  for (Turn& turn : turns) {
    const std::size_t index = turn.task.index_;
    report.task_times.add({turn.seconds, turn.seconds});
    paused_here_.erase(index);
    if (turn.row) {
      report.finished.push_back(index);
      report.rows.push_back(std::move(*turn.row));
    } else {
      paused_here_.emplace(index, std::move(turn.task));
    }
  }
  for (const auto& [index, task] : paused_here_) {
    report.paused[index] = task.share_done_;
    report.status = task.status_;
  }
  if (stage_.ranks_inside && !ranks_.is_root()) report = {};  // The root speaks for all.
  report.wishes = wishes();
  Bytes packed = pack(std::exchange(report, {}));  // Frees the rows before they come back.
  return merge(ranks_.all_gather(std::move(packed)));
}

StageRecord& StageRun::record() {
  // Each rank holds the sum up to the last record, so only the root adds it in again.
  if (!ranks_.is_root()) std::ranges::fill(record_.sum, 0);
  for (Worker& worker : workers_) {
    for (std::size_t i = 0; i < worker.sum.size(); ++i) record_.sum[i] += worker.sum[i];
    worker.sum.clear();
  }
  ranks_.sum(record_.sum);

  record_.paused.clear();
  if (!owners_.empty()) {
    std::map<std::size_t, Bytes> states;
    for (const auto& [index, task] : paused_here_) states[index] = task.saved_state();
    for (const Bytes& bytes : ranks_.gather(pack(states))) {
      record_.paused.merge(unpack<decltype(states)>(bytes));
    }
  }
  const double now = elapsed_seconds();
  record_.seconds += now - std::exchange(last_recorded_, now);
  return record_;
}

}  // namespace crowdspin::tasks
