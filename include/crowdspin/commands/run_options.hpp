#pragma once

#include <optional>
#include <string>

#include "crowdspin/commands/command.hpp"

namespace crowdspin::commands {

/// The options that every command has.
struct RunOptions {
  std::string config;
  std::string output;  ///< Without one, the results stay in memory and nothing is written.
  bool extend = false;
  bool overwrite = false;
  bool restart = false;
  bool quiet = false;
  bool dry_run = false;
  std::optional<std::size_t> threads;
  std::optional<Duration> time_limit;
  Duration checkpoint_every{600, true};
  std::string vector_target;

  void declare(settings::Set& set, const CommandEntry& command, std::size_t& seed);
};

}  // namespace crowdspin::commands
