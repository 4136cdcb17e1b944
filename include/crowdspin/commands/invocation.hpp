#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "crowdspin/commands/run_options.hpp"
#include "crowdspin/runner/machines.hpp"
#include "crowdspin/runner/runner.hpp"

namespace crowdspin::commands {

/// One run of a command, for either front end: assign its settings, lend it any input that is in
/// memory, and run it. Every rank does the same.
class Invocation {
 public:
  /// `default_output` is empty for results that stay in memory unless `--output` is given.
  Invocation(const CommandEntry& entry, std::string default_output);

  [[nodiscard]] const CommandEntry& entry() const { return entry_; }
  settings::Set& settings() { return settings_; }
  LentInput& lent() { return lent_; }
  [[nodiscard]] const RunOptions& options() const { return options_; }

  /// Reads `--config` for what has not been assigned, and refuses values that are absent.
  void complete_settings();
  /// Returns the results with their provenance, whose summary covers the reading too. With an
  /// output they are written, and only the root has them. `caller` is the command line or its like,
  /// and the time limit counts from `started`, by `elapsed_seconds`.
  tasks::Results run(runner::World& world, tasks::Observer& observer, const std::string& caller,
                     double started);

 private:
  struct InputFile {
    std::string option;
    std::string path;
    std::string checksum;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(option, path, checksum);
    }
  };

  [[nodiscard]] std::vector<InputFile> checksum_inputs() const;
  [[nodiscard]] runner::Fingerprint fingerprint() const;
  tasks::Results run_study(tasks::Executor& executor);
  tasks::Results run_to_file(runner::World& world, tasks::Observer& observer);
  void put_provenance(tasks::Results& results, const runner::World& world,
                      const tasks::Executor& executor, const runner::Runner* runner) const;

  const CommandEntry& entry_;
  std::unique_ptr<Command> command_;
  RunOptions options_;
  settings::Set settings_;
  LentInput lent_;

  std::string caller_;
  runner::Machines machines_;
  std::vector<std::string> processors_;
  std::vector<InputFile> inputs_;
  double started_ = 0;
  double read_seconds_ = 0;
  double time_limit_ = INFINITY;
};

}  // namespace crowdspin::commands
