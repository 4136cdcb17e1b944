#pragma once

#include <map>
#include <string>
#include <vector>

#include "crowdspin/runner/stage.hpp"

namespace crowdspin::runner {

/// Progress on standard error: a bar on a terminal, plain lines in a log.
class Progress {
 public:
  explicit Progress(bool silent);
  ~Progress() { clear_bar(); }

  void expect(const std::vector<Stage>& stages, int all_threads);
  [[nodiscard]] bool draws_bar() const { return draws_bar_; }

  // `done` counts tasks, and the finished share of paused ones.
  void begin(const Stage& stage, double done);
  void update(const Stage& stage, double done);
  void end(const Stage& stage);

 private:
  void clear_bar();

  bool silent_;
  bool draws_bar_;
  bool bar_visible_ = false;
  std::map<std::string, double> seconds_to_come_;
  double started_ = 0;
  double done_at_start_ = 0;
  double next_line_ = 0;
};

}  // namespace crowdspin::runner
