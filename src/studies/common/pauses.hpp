#pragma once

#include "studies/common/job.hpp"

namespace crowdspin::studies {

/// Runs a stage in which each task advances the object `make(index)` to its end, and returns their
/// results. Where the threads may share a task and there is only one, the ranks share it too.
template <class Make>
auto finish_with_pauses(Job& job, Stage stage, const Make& make) {
  stage.ranks_inside = stage.threads_inside && stage.tasks == 1;
  const auto finish = [&](Task& task) {
    auto& work = task.state([&] { return make(task.index()); });
    while (work.advance()) {
      if constexpr (requires { work.status(); }) task.set_status(work.status());
      task.pause_point();
    }
    return work.result();
  };
  return job.run(stage, finish).rows;
}

}  // namespace crowdspin::studies
