#include "cli/help.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "cli/program.hpp"
#include "cli/reference.hpp"
#include "crowdspin/commands/invocation.hpp"
#include "crowdspin/commands/version.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::cli {
namespace {

std::string overview(commands::Commands commands) {
  std::string text = "Usage: crowdspin COMMAND [--config FILE] [options]\n\nCommands:\n";
  for (const commands::CommandEntry& entry : commands) {
    text += fmt::format("  {:<12}{}\n", entry.name, entry.summary);
  }
  return text +
         "\ncrowdspin COMMAND --help lists a command's options. Run it alone, or under mpirun or "
         "srun;\nOMP_NUM_THREADS sets the threads. crowdspin-report FILE.h5 draws a result.\n";
}

std::string help_lines(const settings::Setting& setting) {
  constexpr std::size_t indent = 30;
  constexpr std::size_t width = 100;
  std::string text;
  std::string line = "  " + usage(setting);
  const std::string description = setting.description();
  for (const std::string_view word : split(description, ' ')) {
    const bool first = word.data() == description.data();
    if (first ? line.size() >= indent : line.size() + word.size() >= width) {
      text += std::exchange(line, "") + '\n';
    }
    line = fmt::format("{:{}} {}", line, indent, word);
  }
  return text + line + '\n';
}

std::string command_help(const commands::CommandEntry& entry) {
  std::vector<std::pair<std::string, std::string>> sections;
  commands::Invocation declared(entry, default_output(entry));
  for (const settings::Setting& setting : declared.settings().all()) {
    auto section = std::ranges::find(sections, setting.section(), [](auto& s) { return s.first; });
    if (section == sections.end()) section = sections.emplace(section, setting.section(), "");
    section->second += help_lines(setting);
  }
  std::string text = fmt::format("Usage: crowdspin {} [--config FILE] [options]\n\n{}\n",
                                 entry.name, entry.summary);
  for (const auto& [title, lines] : sections) text += fmt::format("\n{}:\n{}", title, lines);
  return text;
}

}  // namespace

std::string usage(const settings::Setting& setting) {
  using settings::Type;
  std::string flag = "--" + setting.name();
  if (setting.type() == Type::flag) return flag;
  if (setting.type() == Type::choice) {
    return fmt::format("{} {}", flag, fmt::join(setting.choices(), "|"));
  }
  const bool repeats = setting.type() == Type::texts && !setting.is_comma_separated();
  return fmt::format("{} {}{}", flag, setting.placeholder(), repeats ? "..." : "");
}

std::optional<std::string> requested_text(commands::Commands commands,
                                          const std::vector<std::string>& arguments) {
  if (arguments.empty()) return std::nullopt;
  if (arguments[0] == "--version") {
    return fmt::format("crowdspin {} ({})\n", commands::build.version, commands::build.commit);
  }
  if (arguments[0] == "--reference") return option_reference(commands);
  if (arguments[0] == "--datasets") return dataset_reference(commands);
  const auto asks_for_help = [](const std::string& word) {
    return word == "--help" || word == "-h";
  };
  if (arguments[0] != "help" && std::ranges::none_of(arguments, asks_for_help)) return std::nullopt;
  for (const std::string& word : arguments) {
    const auto entry = std::ranges::find(commands, word, &commands::CommandEntry::name);
    if (entry != commands.end()) return command_help(*entry);
  }
  return overview(commands);
}

}  // namespace crowdspin::cli
