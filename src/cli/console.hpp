#pragma once

#include "crowdspin/tasks/observer.hpp"

namespace crowdspin::cli {

/// Notes and progress on standard error: a bar on a terminal, plain lines in a log. While it lives,
/// SIGUSR1 only asks for a stop. So do SIGTERM and a first SIGINT, once there is work to save.
class Console final : public tasks::Observer {
 public:
  Console();
  ~Console() override;

  void silence() { silent_ = true; }
  [[nodiscard]] bool is_silent() const { return silent_; }
  void clear_bar();

 private:
  void noted(const std::string& line) override;
  void planned(const tasks::Estimate& estimate) override;
  void began(const tasks::Progress& progress) override;
  void advanced(const tasks::Progress& progress) override;
  void ended(const tasks::Progress& progress) override;
  [[nodiscard]] bool is_watched() const override { return draws_bar_; }

  bool silent_ = false;
  bool draws_bar_;
  bool bar_visible_ = false;
  double next_line_ = 0;
};

}  // namespace crowdspin::cli
