#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "crowdspin/tasks/stage.hpp"

namespace crowdspin::tasks {

/// What a study will take.
struct Estimate {
  std::vector<Stage> stages;
  int ranks = 1;
  int threads = 1;  ///< On this rank.
  int all_threads = 1;
  double memory_bytes = 0;  ///< On each rank.
  double output_bytes = 0;

  /// The lines of a dry run.
  [[nodiscard]] std::string describe() const;
};

/// Where a stage stands. Work is counted in tasks, with the finished share of paused ones.
struct Progress {
  const Stage& stage;
  double done_before = 0;  ///< In an earlier start.
  double done = done_before;
  double seconds = 0;
  double seconds_later = 0;  ///< Expected of the stages to come.
  std::string status = {};   ///< What a stage's only task says of itself.

  /// "40% of 200 tasks, 5 s left, about 20 s in all".
  [[nodiscard]] std::string describe() const;
  /// The stage's name, a bar and those words.
  [[nodiscard]] std::string bar() const;
};

/// Follows a run while it lasts, and may ask it to stop. As it stands it shows nothing.
class Observer {
 public:
  virtual ~Observer() = default;

  /// A line of the summary.
  void say(const std::string& line) {
    if (!muted_) summary_ += line + '\n';
  }
  /// A remark that should not wait for the end.
  void note(const std::string& line) {
    if (muted_) return;
    notes_ += line + '\n';
    noted(line);
  }
  /// Drops both, for work whose findings are not to be shown.
  void mute(bool muted) { muted_ = muted; }
  [[nodiscard]] const std::string& summary() const { return summary_; }
  [[nodiscard]] const std::string& notes() const { return notes_; }

  virtual void noted(const std::string& /*line*/) {}
  virtual void planned(const Estimate& /*estimate*/) {}
  virtual void began(const Progress& /*progress*/) {}
  virtual void advanced(const Progress& /*progress*/) {}
  virtual void ended(const Progress& /*progress*/) {}
  /// Whether somebody watches, for whom `advanced` is called more often.
  [[nodiscard]] virtual bool is_watched() const { return false; }

  /// Another thread or a signal handler may set this.
  std::atomic<bool> stop_requested = false;

 private:
  std::string summary_;
  std::string notes_;
  bool muted_ = false;
};

}  // namespace crowdspin::tasks
