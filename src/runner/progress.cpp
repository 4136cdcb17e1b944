#include "runner/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "crowdspin/core/duration.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/runner/clock.hpp"

namespace crowdspin::runner {

Progress::Progress(bool silent) : silent_(silent), draws_bar_(isatty(STDERR_FILENO) != 0) {}

void Progress::expect(const std::vector<Stage>& stages, int all_threads) {
  for (const Stage& stage : stages) {
    seconds_to_come_[stage.name] = stage.expected_seconds(all_threads);
  }
}

void Progress::begin(const Stage& stage, double done) {
  seconds_to_come_.erase(stage.name);
  started_ = elapsed_seconds();
  next_line_ = started_;
  done_at_start_ = done;
  if (!silent_ && done > 0) {
    std::cerr << fmt::format("{}: {} of {} already done\n", stage.name,
                             with_commas(static_cast<std::size_t>(done)),
                             count_of(stage.tasks, "task"));
  }
}

void Progress::update(const Stage& stage, double done) {
  const double now = elapsed_seconds();
  if (silent_ || (!draws_bar_ && now < next_line_)) return;
  const auto tasks = static_cast<double>(stage.tasks);
  std::string text =
      fmt::format("{:.0f}% of {}", std::floor(100 * done / tasks), count_of(stage.tasks, "task"));
  if (done > done_at_start_) {
    const double left = std::ceil((now - started_) * (tasks - done) / (done - done_at_start_));
    double later = 0;
    for (const auto& entry : seconds_to_come_) later += entry.second;
    text += fmt::format(", {} left", describe_seconds(left));
    if (later >= 1)
      text += fmt::format(", about {} in all", describe_seconds(std::ceil(left + later)));
  }
  if (draws_bar_) {
    constexpr int width = 20;
    const std::string filled(static_cast<std::size_t>(width * done / tasks), '#');
    std::cerr << fmt::format("\r\033[K{} [{:.<{}}] {}", stage.name, filled, width, text);
    bar_visible_ = true;
  } else {
    std::cerr << fmt::format("{}: {}\n", stage.name, text);
    next_line_ = now + std::clamp(now - started_, 10.0, 300.0);
  }
}

void Progress::end(const Stage& stage) {
  clear_bar();
  if (silent_ || done_at_start_ >= static_cast<double>(stage.tasks)) return;
  std::cerr << fmt::format("{}: {} in {}\n", stage.name, count_of(stage.tasks, "task"),
                           describe_seconds(elapsed_seconds() - started_));
}

void Progress::clear_bar() {
  if (bar_visible_) std::cerr << "\r\033[K";
  bar_visible_ = false;
}

}  // namespace crowdspin::runner
