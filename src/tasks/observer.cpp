#include "crowdspin/tasks/observer.hpp"

#include <fmt/format.h>

#include <cmath>

#include "crowdspin/core/duration.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::tasks {

std::string Estimate::describe() const {
  std::string table;
  double seconds = 0;
  for (const Stage& stage : stages) {
    seconds += stage.expected_seconds(all_threads);
    table += fmt::format("  {:<24} {:>16}, about {}\n", stage.name, count_of(stage.tasks, "task"),
                         describe_seconds(stage.expected_seconds(all_threads)));
  }
  return fmt::format(
      "Dry run on {} of {}:\n{}Memory: about {} a rank\nOutput: about {}\nEstimated time: {}",
      count_of(ranks, "rank"), count_of(threads, "thread"), table, describe_bytes(memory_bytes),
      describe_bytes(output_bytes), describe_seconds(seconds));
}

std::string Progress::describe() const {
  if (stage.tasks == 1 && !status.empty()) return status;
  const auto tasks = static_cast<double>(stage.tasks);
  std::string text =
      fmt::format("{:.0f}% of {}", std::floor(100 * done / tasks), count_of(stage.tasks, "task"));
  if (done <= done_before) return text;
  const double left = std::ceil(seconds * (tasks - done) / (done - done_before));
  text += fmt::format(", {} left", describe_seconds(left));
  if (seconds_later < 1) return text;
  return text + fmt::format(", about {} in all", describe_seconds(std::ceil(left + seconds_later)));
}

std::string Progress::bar() const {
  constexpr int width = 20;
  const double share = stage.tasks == 0 ? 1 : done / static_cast<double>(stage.tasks);
  const std::string filled(static_cast<std::size_t>(width * share), '#');
  return fmt::format("{} [{:.<{}}] {}", stage.name, filled, width, describe());
}

}  // namespace crowdspin::tasks
