#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/command.hpp"

namespace crowdspin::commands {

/// A command with all its options declared.
struct DeclaredCommand {
  explicit DeclaredCommand(const CommandEntry& entry);

  std::unique_ptr<Command> command;
  JobOptions common;
  options::Set options;
};

const CommandEntry* find_command(std::string_view name);

/// The help, version or option reference that the arguments ask for, if they do.
std::optional<std::string> requested_text(const std::vector<std::string>& arguments);

}  // namespace crowdspin::commands
