#pragma once

#include <string>
#include <vector>

#include "crowdspin/core/archive.hpp"
#include "crowdspin/tasks/array.hpp"

namespace crowdspin::tasks {

/// A dataset that may be too large to gather. Its leading dimensions count the tasks that fill it:
/// [S, C, N] is filled by S tasks of C * N elements, or by S * C tasks of N.
struct SlabDataset {
  std::string path;
  Shape shape;
  Element element;  ///< Such as `element_of<float>`.

  [[nodiscard]] double bytes() const;
  [[nodiscard]] std::size_t bytes_of_each(std::size_t tasks) const;
};

/// Stand-ins for slabs that are not held in memory.
std::vector<Array> without_values(const std::vector<SlabDataset>& datasets);

/// What one rank made in a round: `data[d]` begins with dataset d's slabs for `tasks`, which
/// ascend.
struct SlabBatch {
  std::vector<std::size_t> tasks;
  std::vector<Bytes> data;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(tasks, data);
  }
};

/// Numbered tasks that ranks and threads share. What a task does never depends on either.
struct Stage {
  std::string name;  ///< Unique in its command; it names `/provenance/seconds/NAME`.
  std::size_t tasks = 1;
  double task_seconds = 0;   ///< A rough figure for one core, for `--dry-run` and the time left.
  double task_bytes = 0;     ///< What one running task needs. Fewer run at once if memory is short.
  double row_bytes = 0;      ///< About what each task returns.
  std::size_t sum_size = 0;  ///< Integers that tasks add to.
  std::vector<SlabDataset> slabs{};  ///< Datasets of which each task fills one slab.

  /// The tasks call parallel_for, so with fewer tasks than threads they run one at a time.
  bool threads_inside = false;
  /// Its one task runs on every rank in step, and they share what it gives to `update_shared`.
  bool ranks_inside = false;
  /// The number of tasks may grow when a run is resumed or extended: task i stays the same.
  bool extendable = false;
  /// Whatever else the tasks use that can change with an incidental option, as `pack(periods)`.
  /// Stored results are used only while it stays the same.
  Bytes depends_on{};

  [[nodiscard]] double slab_bytes() const;
  /// The memory that the results take on each rank, and that each working thread adds.
  [[nodiscard]] double result_bytes() const;
  [[nodiscard]] double worker_bytes() const;
  [[nodiscard]] double expected_seconds(int all_threads) const;
  /// Equal for stages whose stored results can stand in for each other.
  [[nodiscard]] std::uint64_t signature() const;
};

}  // namespace crowdspin::tasks
