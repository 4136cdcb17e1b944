#include "cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "crowdspin/core/duration.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::cli {
namespace {

std::atomic<std::atomic<bool>*> stop_request = nullptr;

void stop_on(int number, unsigned flags) {
  struct sigaction action {};
  action.sa_handler = [](int) {
    if (std::atomic<bool>* const request = stop_request) *request = true;
  };
  action.sa_flags = static_cast<int>(SA_RESTART | flags);
  sigaction(number, &action, nullptr);
}

}  // namespace

Console::Console() : draws_bar_(isatty(STDERR_FILENO) != 0) {
  stop_request = &stop_requested;
  stop_on(SIGUSR1, 0);
}

Console::~Console() { stop_request = nullptr; }

void Console::planned(const tasks::Estimate& /*estimate*/) {
  stop_on(SIGTERM, 0);
  stop_on(SIGINT, SA_RESETHAND);
}

void Console::noted(const std::string& line) {
  if (!silent_) std::cerr << "note: " + line + '\n';
}

void Console::began(const tasks::Progress& progress) {
  next_line_ = 0;
  if (silent_ || progress.done == 0) return;
  std::cerr << fmt::format("{}: {} of {} already done\n", progress.stage.name,
                           with_commas(static_cast<std::size_t>(progress.done)),
                           count_of(progress.stage.tasks, "task"));
}

void Console::advanced(const tasks::Progress& progress) {
  if (silent_) return;
  if (draws_bar_) {
    std::cerr << "\r\033[K" + progress.bar();
    bar_visible_ = true;
  } else if (progress.seconds >= next_line_) {
    std::cerr << fmt::format("{}: {}\n", progress.stage.name, progress.describe());
    next_line_ = progress.seconds + std::clamp(progress.seconds, 10.0, 300.0);
  }
}

void Console::ended(const tasks::Progress& progress) {
  clear_bar();
  if (silent_ || progress.done == progress.done_before) return;
  std::cerr << fmt::format("{}: {} in {}\n", progress.stage.name,
                           count_of(progress.stage.tasks, "task"),
                           describe_seconds(progress.seconds));
}

void Console::clear_bar() {
  if (bar_visible_) std::cerr << "\r\033[K";
  bar_visible_ = false;
}

}  // namespace crowdspin::cli
