#include "commands/command.hpp"

#include <algorithm>

namespace crowdspin::commands {
namespace {

std::vector<CommandEntry>& registered_commands() {
  static std::vector<CommandEntry> entries;
  return entries;
}

}  // namespace

const std::vector<CommandEntry>& all_commands() { return registered_commands(); }

void register_command(CommandEntry entry) {
  registered_commands().push_back(std::move(entry));
  std::ranges::sort(registered_commands(), {}, [](const auto& known) { return known.info.name; });
}

}  // namespace crowdspin::commands
