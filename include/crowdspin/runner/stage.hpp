#pragma once

#include <string>
#include <vector>

#include "crowdspin/store/slabs.hpp"

namespace crowdspin::runner {

/// Numbered tasks that ranks and threads share. What a task does never depends on either.
struct Stage {
  std::string name;  ///< Unique in its command; it names `/provenance/seconds/NAME`.
  std::size_t tasks = 1;
  double task_seconds = 0;   ///< A rough figure for one core, for `--dry-run` and the time left.
  double task_bytes = 0;     ///< What one running task needs. Fewer run at once if memory is short.
  double row_bytes = 0;      ///< About what each task returns.
  std::size_t sum_size = 0;  ///< Integers that tasks add to.
  std::vector<store::SlabDataset> slabs{};  ///< Datasets of which each task fills one slab.

  /// The tasks call parallel_for, so with fewer tasks than threads they run one at a time.
  bool threads_inside = false;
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

}  // namespace crowdspin::runner
