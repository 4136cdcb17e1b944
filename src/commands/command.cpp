#include "crowdspin/commands/command.hpp"

#include <cstring>
#include <fstream>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/store/writer.hpp"

namespace crowdspin::commands {

void CommandEntry::write(const tasks::Results& results, const std::string& file) const {
  if (write_table == nullptr) return store::write_results(file, results);
  std::ofstream stream(file, std::ios::binary);
  write_table(results, stream);
  stream.close();
  if (!stream) throw std::runtime_error(std::strerror(errno));
}

const CommandEntry& find_command(std::string_view name, Commands commands) {
  std::vector<std::string> names;
  for (const CommandEntry& entry : commands) {
    if (entry.name == name) return entry;
    names.push_back(entry.name);
  }
  if (name.empty()) {
    throw InputError("name a command: {}. See crowdspin --help.", list_names(names, names.size()));
  }
  throw InputError("there is no command {}.{} See crowdspin --help.", quote(name),
                   suggestion(name, names));
}

}  // namespace crowdspin::commands
