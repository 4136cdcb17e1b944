#include "runner/stage_run.hpp"

#include <omp.h>

#include <algorithm>
#include <utility>

#include "crowdspin/core/parallel.hpp"
#include "crowdspin/runner/clock.hpp"
#include "crowdspin/runner/output.hpp"

namespace crowdspin::runner {

/// What a rank tells the others after a round.
struct StageRun::Report {
  std::map<std::size_t, Bytes> rows;
  std::map<std::size_t, double> paused;  ///< With the share that is done.
  Wishes wishes;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows, paused, wishes);
  }
};

StageRun::StageRun(World& world, const Stage& stage, std::function<Bytes(Task&)> work,
                   StageRecord start, std::string slab_file, double free_bytes)
    : world_(world),
      stage_(stage),
      work_(std::move(work)),
      record_(std::move(start)),
      slab_file_(std::move(slab_file)),
      free_bytes_(free_bytes),
      workers_(omp_get_max_threads()),
      done_(std::ranges::count_if(record_.rows, [](const auto& row) { return row.has_value(); })),
      last_recorded_(elapsed_seconds()) {
  for (auto& [index, state] : std::exchange(record_.paused, {})) {
    const int owner = static_cast<int>(owners_.size()) % world_.size();
    owners_[index] = owner;
    if (owner != world_.rank()) continue;
    paused_here_.emplace(index, Task(stage_, index)).first->second.stored_state_ = std::move(state);
  }
}

/// This rank's tasks for a round: its paused ones, then its turn of those that nobody has begun.
/// What a rank does not reach is dealt anew, so faster ranks end up doing more.
std::vector<std::size_t> StageRun::deal() const {
  constexpr double slab_buffer_bytes = 32e6;
  const double slab = stage_.slab_bytes() / static_cast<double>(stage_.tasks);
  const std::size_t most =
      slab == 0 ? 1 << 16
                : std::max(workers_.size(),
                           static_cast<std::size_t>(std::min(1024.0, slab_buffer_bytes / slab)));

  std::vector<std::size_t> mine;
  std::vector<std::size_t> loads(world_.size());
  for (const auto& [index, owner] : owners_) {
    ++loads[owner];
    if (owner == world_.rank()) mine.push_back(index);
  }
  std::size_t next = 0;
  for (std::size_t level = 0; mine.size() < most; ++level) {
    for (int rank = 0; rank < world_.size(); ++rank) {
      if (loads[rank] > level) continue;
      while (next < stage_.tasks && (record_.rows[next] || owners_.contains(next))) ++next;
      if (next == stage_.tasks) return mine;
      if (rank == world_.rank()) mine.push_back(next);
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

void StageRun::work_on(std::vector<Task>& tasks, std::vector<std::optional<Bytes>>& rows,
                       double deadline) {
  RoundEnd end{.deadline = deadline};
  std::atomic<std::size_t> next = 0;
  // A single worker runs outside any parallel region, which leaves the threads to its task.
  parallel_for(worker_count(tasks.size()), [&](std::size_t worker) {
    for (std::size_t turn = next++; turn < tasks.size(); turn = next++) {
      Task& task = tasks[turn];
      task.worker_ = &workers_[worker];
      task.round_end_ = &end;
      try {
        rows[turn] = work_(task);
        task.state_.reset();
      } catch (const Task::Paused&) {
        return;
      } catch (...) {
        end.failed = true;
        throw;
      }
      if (end.reached()) return;
    }
  });
}

void StageRun::write_slabs(std::vector<Task*> finished_tasks) {
  std::ranges::sort(finished_tasks, {}, &Task::index_);
  store::SlabBatch batch{.tasks = {}, .data = std::vector<Bytes>(stage_.slabs.size())};
  for (std::size_t d = 0; d < stage_.slabs.size(); ++d) {
    batch.data[d].reserve(finished_tasks.size() * stage_.slabs[d].bytes_of_each(stage_.tasks));
    for (Task* const task : finished_tasks) {
      const std::span<char> slab = task->slab_bytes(d, stage_.slabs[d].element);
      batch.data[d].append(slab.data(), slab.size());
    }
  }
  for (const Task* const task : finished_tasks) batch.tasks.push_back(task->index_);
  world_.agree();
  writing(slab_file_, [&] {
    store::write_slabs(slab_file_, world_.communicator(), stage_.slabs, stage_.tasks, batch);
  });
}

Wishes StageRun::merge(const std::vector<Bytes>& reports) {
  Wishes wishes;
  owners_.clear();
  paused_share_ = 0;
  for (int rank = 0; rank < world_.size(); ++rank) {
    auto report = unpack<Report>(reports[rank]);
    for (auto& [index, row] : report.rows) record_.rows[index] = std::move(row);
    done_ += report.rows.size();
    for (const auto& [index, share] : report.paused) {
      owners_[index] = rank;
      paused_share_ += std::clamp(share, 0.0, 1.0);
    }
    wishes.stop |= report.wishes.stop;
    wishes.checkpoint |= report.wishes.checkpoint;
  }
  return wishes;
}

Wishes StageRun::round(double deadline, const std::function<Wishes()>& wishes) {
  std::vector<Task> tasks;
  for (const std::size_t index : deal()) {
    auto paused = paused_here_.extract(index);
    tasks.push_back(paused ? std::move(paused.mapped()) : Task(stage_, index));
  }
  std::vector<std::optional<Bytes>> rows(tasks.size());
  work_on(tasks, rows, deadline);

  Report report;
  std::vector<Task*> finished_tasks;
  for (std::size_t turn = 0; turn < tasks.size(); ++turn) {
    Task& task = tasks[turn];
    if (rows[turn]) {
      report.rows[task.index_] = std::move(*rows[turn]);
      finished_tasks.push_back(&task);
    } else if (task.state_ || !task.stored_state_.empty()) {
      report.paused[task.index_] = task.share_done_;
      paused_here_.emplace(task.index_, std::move(task));
    }
  }
  if (!stage_.slabs.empty()) write_slabs(std::move(finished_tasks));
  report.wishes = wishes();
  return merge(world_.all_gather(pack(report)));
}

StageRecord& StageRun::record() {
  // Each rank holds the sum up to the last record, so only the root adds it in again.
  if (!world_.is_root()) std::ranges::fill(record_.sum, 0);
  for (Worker& worker : workers_) {
    for (std::size_t i = 0; i < worker.sum.size(); ++i) record_.sum[i] += worker.sum[i];
    worker.sum.clear();
  }
  world_.sum(record_.sum);

  record_.paused.clear();
  if (!owners_.empty()) {
    std::map<std::size_t, Bytes> states;
    for (const auto& [index, task] : paused_here_) states[index] = task.saved_state();
    for (const Bytes& bytes : world_.gather(pack(states))) {
      record_.paused.merge(unpack<decltype(states)>(bytes));
    }
  }
  const double now = elapsed_seconds();
  record_.seconds += now - std::exchange(last_recorded_, now);
  return record_;
}

}  // namespace crowdspin::runner
