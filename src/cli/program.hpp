#pragma once

#include <string>
#include <vector>

#include "crowdspin/commands/command.hpp"

namespace crowdspin::cli {

/// The file that a command writes unless it is given another.
std::string default_output(const commands::CommandEntry& entry);

/// Returns the exit status. Whichever rank fails, all end with its status, and the root reports it.
int run_program(commands::Commands commands, const std::vector<std::string>& arguments);

}  // namespace crowdspin::cli
