#include "commands/program/help.hpp"

#include <algorithm>
#include <map>

#include "commands/program/version.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::commands {
namespace {

std::string overview() {
  std::string text = "Usage: crowdspin COMMAND [--config FILE] [options]\n\nCommands:\n";
  for (const CommandEntry& entry : all_commands()) {
    text += fmt::format("  {:<12}{}\n", entry.info.name, entry.info.summary);
  }
  return text +
         "\ncrowdspin COMMAND --help lists a command's options. Run it alone, or under mpirun or "
         "srun;\nOMP_NUM_THREADS sets the threads. crowdspin-report FILE.h5 draws a result.\n";
}

/// docs/options.md. A table that several commands share is printed once, at the end.
std::string reference_page() {
  using Table = std::pair<std::string, std::string>;
  std::map<Table, int> uses;
  for (const CommandEntry& entry : all_commands()) {
    for (const Table& table : DeclaredCommand(entry).options.reference()) ++uses[table];
  }
  std::map<std::string, int> shared_titles;
  for (const auto& [table, count] : uses) shared_titles[table.first] += count > 1 ? 1 : 0;
  const auto is_shared = [&](const Table& table) {
    return uses[table] > 1 && shared_titles[table.first] == 1;
  };

  std::string page =
      "# Options\n\n`crowdspin --reference` writes this page from the options' declarations. "
      "[Running a command](running.md)\nexplains grids, durations and configuration files.\n";
  for (const CommandEntry& entry : all_commands()) {
    page += fmt::format("\n## {}\n\n{}.\n", entry.info.name, entry.info.summary);
    std::string links;
    for (const Table& table : DeclaredCommand(entry).options.reference()) {
      if (is_shared(table)) {
        std::string anchor = lower_case(table.first);
        std::ranges::replace(anchor, ' ', '-');
        links += fmt::format("{}[{}](#{})", links.empty() ? "" : ", ", table.first, anchor);
      } else {
        page += fmt::format("\n**{}**\n\n{}", table.first, table.second);
      }
    }
    if (!links.empty()) page += fmt::format("\nAlso: {}.\n", links);
  }
  for (const auto& entry : uses) {
    const Table& table = entry.first;
    if (is_shared(table)) page += fmt::format("\n## {}\n\n{}", table.first, table.second);
  }
  return page;
}

}  // namespace

DeclaredCommand::DeclaredCommand(const CommandEntry& entry)
    : command(entry.make()), options(entry.info.name) {
  command->declare(options);
  common.declare(options, entry.info);
}

const CommandEntry* find_command(std::string_view name) {
  for (const CommandEntry& entry : all_commands()) {
    if (entry.info.name == name) return &entry;
  }
  return nullptr;
}

std::optional<std::string> requested_text(const std::vector<std::string>& arguments) {
  if (arguments.empty()) return std::nullopt;
  if (arguments[0] == "--version") {
    return fmt::format("crowdspin {} ({})\n", build.version, build.commit);
  }
  if (arguments[0] == "--reference") return reference_page();
  const auto asks_for_help = [](const std::string& word) {
    return word == "--help" || word == "-h";
  };
  if (arguments[0] != "help" && std::ranges::none_of(arguments, asks_for_help)) return std::nullopt;
  for (const std::string& word : arguments) {
    if (const CommandEntry* const entry = find_command(word)) {
      return fmt::format("Usage: crowdspin {} [--config FILE] [options]\n\n{}.\n{}", word,
                         entry->info.summary, DeclaredCommand(*entry).options.help());
    }
  }
  return overview();
}

}  // namespace crowdspin::commands
