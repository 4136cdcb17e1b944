#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "crowdspin/core/collect.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

/// Many short random draws, such as resamples, cut into tasks whose size depends on the input
/// alone.
class Repeats {
 public:
  /// One draw takes about `steps` steps of a few nanoseconds.
  Repeats(std::string name, std::size_t count, double steps, double most_in_task = 100)
      : name_(std::move(name)),
        count_(count),
        steps_(steps),
        in_task_(static_cast<std::size_t>(std::clamp(2e6 / (1 + steps), 1.0, most_in_task))) {}

  [[nodiscard]] Stage stage() const {
    return {.name = name_,
            .tasks = (count_ + in_task_ - 1) / in_task_,
            .task_seconds = 3e-9 * steps_ * in_task_,
            .row_bytes = 32.0 * in_task_};
  }

  /// What `work(draws, random)` returns for each task.
  template <class Work>
  auto run_tasks(Job& job, const Work& work) const {
    const RandomKey key = job.key(name_);
    const auto task_work = [&](Task& task) {
      Random random(key.child(task.index()));
      return work(std::min(in_task_, count_ - task.index() * in_task_), random);
    };
    return job.run(stage(), task_work).rows;
  }

  /// What `draw(random)` returns for each draw.
  template <class Draw>
  auto run_draws(Job& job, const Draw& draw) const {
    using Rows = std::vector<std::invoke_result_t<Draw, Random&>>;
    const auto work = [&](std::size_t draws, Random& random) {
      Rows rows(draws);
      for (auto& row : rows) row = draw(random);
      return rows;
    };
    return joined(run_tasks(job, work), std::identity());
  }

 private:
  std::string name_;
  std::size_t count_;
  double steps_;
  std::size_t in_task_;
};

}  // namespace crowdspin::studies
