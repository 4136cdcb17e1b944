#include "cli/reference.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "cli/help.hpp"
#include "cli/program.hpp"
#include "crowdspin/commands/invocation.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::cli {
namespace {

using commands::CommandEntry;

/// A row of a table, and the section in which it stands once if several commands have it. Without
/// a section it stays with its command.
using Row = std::pair<std::string, std::string>;

std::string table_row(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) {
    row += fmt::format(" {} |", fmt::join(split(cell, '|'), "\\|"));
  }
  return row + '\n';
}

std::string tables(commands::Commands commands, const std::vector<std::string>& columns,
                   const std::function<std::vector<Row>(const CommandEntry&)>& rows_of) {
  std::string head = table_row(columns) + '|';
  for (std::size_t column = 0; column < columns.size(); ++column) head += "---|";
  std::map<Row, int> uses;
  for (const CommandEntry& entry : commands) {
    for (const Row& row : rows_of(entry)) ++uses[row];
  }
  std::string page;
  std::map<std::string, std::string> shared;
  for (const CommandEntry& entry : commands) {
    std::string own;
    std::set<std::string> links;
    for (const Row& row : rows_of(entry)) {
      const auto& [section, text] = row;
      if (uses[row] == 1 || section.empty()) {
        own += text;
        continue;
      }
      if (shared[section].find(text) == std::string::npos) shared[section] += text;
      std::string anchor = lower_case(section);
      std::ranges::replace(anchor, ' ', '-');
      links.insert(fmt::format("[{}](#{})", section, anchor));
    }
    if (own.empty()) continue;
    page += fmt::format("\n## {}\n\n{}\n\n{}\n{}", entry.name, entry.summary, head, own);
    if (!links.empty()) page += fmt::format("\nAlso: {}.\n", fmt::join(links, ", "));
  }
  for (const auto& [section, rows] : shared) {
    page += fmt::format("\n## {}\n\n{}\n{}", section, head, rows);
  }
  return page;
}

std::vector<Row> option_rows(const CommandEntry& entry) {
  std::vector<Row> rows;
  commands::Invocation declared(entry, default_output(entry));
  for (const settings::Setting& setting : declared.settings().all()) {
    const bool is_own = setting.section() == "Options" || setting.section() == "Result";
    rows.emplace_back(is_own ? "" : setting.section(),
                      table_row({'`' + usage(setting) + '`', setting.description()}));
  }
  return rows;
}

std::vector<Row> dataset_rows(const CommandEntry& entry) {
  std::vector<Row> rows;
  for (const tasks::Dataset& dataset : entry.datasets().datasets) {
    const std::string& path = dataset.path;
    const bool is_pure = dataset.unit == "1" || dataset.unit == "text";
    rows.emplace_back(
        path.starts_with("/series/")    ? "Series"
        : path.starts_with("/network/") ? "Network"
                                        : "",
        table_row({'`' + path + '`', fmt::format("{}", fmt::join(split(dataset.axes, ' '), ", ")),
                   is_pure ? "" : dataset.unit, dataset.description}));
  }
  return rows;
}

}  // namespace

std::string option_reference(commands::Commands commands) {
  return "# Options\n\n`crowdspin --reference` writes this page from the options' declarations. "
         "[Running a command](running.md)\nexplains grids, durations and configuration files. In "
         "[Python](python.md) each option is a keyword.\n" +
         tables(commands, {"Option", "Meaning"}, option_rows);
}

std::string dataset_reference(commands::Commands commands) {
  return "# Datasets\n\n`crowdspin --datasets` writes this page from the datasets' declarations. "
         "A result has those that its\nrun made. [Output format](output.md) explains the axes, and "
         "how to read the file.\n" +
         tables(commands, {"Dataset", "Axes", "Unit", "Meaning"}, dataset_rows);
}

}  // namespace crowdspin::cli
