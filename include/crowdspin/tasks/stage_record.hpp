#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "crowdspin/core/archive.hpp"

namespace crowdspin::tasks {

/// The time spent inside tasks. What pauses a task ends its stretch.
struct TaskTimes {
  double total = 0;
  double longest = 0;

  void add(TaskTimes more) {
    total += more.total;
    longest = std::max(longest, more.longest);
  }
};

/// How far a stage has come. It holds nothing for any one rank.
struct StageRecord {
  std::uint64_t signature = 0;
  std::vector<std::optional<Bytes>> rows;  ///< One for each task; set when it is done.
  std::vector<std::int64_t> sum;
  std::map<std::size_t, Bytes> paused;
  double seconds = 0;
  TaskTimes task_times;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(signature, rows, sum, paused, seconds, task_times);
  }
};

}  // namespace crowdspin::tasks
