#pragma once

#include <optional>
#include <string>

#include "crowdspin/options/set.hpp"

namespace crowdspin::commands {

struct CommandInfo {
  std::string name;
  std::string summary;  ///< One line for the list of commands.
  std::string extension = ".h5";
  /// Offers `--extend`. The command marks `--surrogates` incidental and its stages extendable.
  bool extendable = false;
};

/// The options that every command has.
struct JobOptions {
  std::string config;
  std::string output;
  std::size_t seed = 0;
  bool extend = false;
  bool overwrite = false;
  bool restart = false;
  bool quiet = false;
  bool dry_run = false;
  std::optional<Duration> time_limit;
  Duration checkpoint_every;
  std::string vector_target;

  void declare(options::Set& set, const CommandInfo& command);
};

}  // namespace crowdspin::commands
