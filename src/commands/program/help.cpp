#include "commands/program/help.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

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

/// docs/options.md. A named section that several commands have is printed once, at the end.
std::string reference_page() {
  using Row = std::pair<std::string, std::string>;
  constexpr std::string_view table_head = "| Option | Meaning |\n|---|---|\n";
  std::map<Row, int> uses;
  for (const CommandEntry& entry : all_commands()) {
    for (const Row& row : DeclaredCommand(entry).options.reference()) ++uses[row];
  }

  std::string page =
      "# Options\n\n`crowdspin --reference` writes this page from the options' declarations. "
      "[Running a command](running.md)\nexplains grids, durations and configuration files.\n";
  std::map<std::string, std::string> shared;
  for (const CommandEntry& entry : all_commands()) {
    page += fmt::format("\n## {}\n\n{}\n\n{}", entry.info.name, entry.info.summary, table_head);
    std::set<std::string> links;
    for (const Row& row : DeclaredCommand(entry).options.reference()) {
      const auto& [section, text] = row;
      if (uses[row] == 1 || section == "Options" || section == "Result") {
        page += text;
        continue;
      }
      if (shared[section].find(text) == std::string::npos) shared[section] += text;
      std::string anchor = lower_case(section);
      std::ranges::replace(anchor, ' ', '-');
      links.insert(fmt::format("[{}](#{})", section, anchor));
    }
    page += fmt::format("\nAlso: {}.\n", fmt::join(links, ", "));
  }
  for (const auto& [section, rows] : shared) {
    page += fmt::format("\n## {}\n\n{}{}", section, table_head, rows);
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
      return fmt::format("Usage: crowdspin {} [--config FILE] [options]\n\n{}\n{}", word,
                         entry->info.summary, DeclaredCommand(*entry).options.help());
    }
  }
  return overview();
}

}  // namespace crowdspin::commands
