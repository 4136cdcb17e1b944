#include "crowdspin/options/parse.hpp"

#include <fmt/ranges.h>
#include <glob.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/options/ini.hpp"

namespace crowdspin::options {
namespace {

namespace po = boost::program_options;
using settings::Setting;
using settings::Type;
using settings::Words;

/// What a shell does for the command line.
std::vector<std::string> expand_patterns(const std::vector<std::string>& patterns) {
  std::vector<std::string> paths;
  for (const std::string& pattern : patterns) {
    glob_t found{};
    glob(pattern.c_str(), GLOB_NOCHECK | GLOB_TILDE, nullptr, &found);
    paths.insert(paths.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
  }
  return paths;
}

std::string read_small_file(const std::string& path) {
  constexpr std::uintmax_t largest = 1 << 20;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  std::ifstream file;
  if (!error) file.open(path);
  if (!file.is_open()) throw InputError("--config: cannot read {}. Check its path.", quote(path));
  if (size > largest) {
    throw InputError("--config: {} is over 1 MiB. Data files go to --input.", quote(path));
  }
  return (std::ostringstream() << file.rdbuf()).str();
}

Setting& lookup(settings::Set& set, std::string_view command, const std::string& name,
                const std::string& origin) {
  if (Setting* const setting = set.find(name)) return *setting;
  const std::optional<std::string> near = set.nearest_name(name);
  throw InputError("{}{} has no option {}. {}", origin, command, quote("--" + name),
                   near ? fmt::format("Did you mean --{}?", *near)
                        : fmt::format("See crowdspin {} --help.", command));
}

void assign_typed(Setting& setting, const Words& words, const std::string& origin) {
  if (!setting.is_comma_separated()) return setting.assign(words, origin);
  Words items;
  for (const std::string& word : words) {
    for (const std::string_view item : split(word, ',')) {
      if (!item.empty()) items.emplace_back(item);
    }
  }
  setting.assign(items, origin);
}

/// Boost only splits the line. With nothing registered it cannot guess a prefix, or take the next
/// option for a value; each plain word then belongs to the option before it.
std::vector<po::option> split_arguments(const Words& arguments) {
  for (const std::string& word : arguments) {
    // Boost refuses this form too, but can loop forever while it words its message.
    if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      throw InputError("{} needs a value after its equals sign.", quote(word));
    }
  }
  const po::options_description nothing;
  namespace style = po::command_line_style;
  return po::command_line_parser(arguments)
      .options(nothing)
      .style(style::allow_long | style::long_allow_adjacent)
      .allow_unregistered()
      .run()
      .options;
}

}  // namespace

void read_arguments(settings::Set& set, std::string_view command, const Words& arguments) {
  std::map<std::string, Words> typed;
  Setting* current = nullptr;
  for (const po::option& item : split_arguments(arguments)) {
    const bool is_word = item.string_key.empty();
    if (!is_word) {
      current = &lookup(set, command, item.string_key, "");
      if (!typed.try_emplace(current->name()).second && current->type() != Type::texts) {
        throw InputError("--{} is given twice. Keep one.", current->name());
      }
    }
    for (const std::string& word : item.value) {
      if (current == nullptr || (is_word && current->type() == Type::flag) ||
          (current->type() != Type::texts && !typed[current->name()].empty())) {
        throw InputError(
            "{} belongs to no option. Put its option (such as --input) before it, or quotes "
            "around a value with spaces.",
            quote(word));
      }
      typed[current->name()].push_back(word);
    }
  }
  for (auto& [name, words] : typed) {
    Setting& setting = *set.find(name);
    if (setting.type() != Type::flag) {
      setting.insist();
    } else if (words.empty()) {
      words = {"true"};
    }
    assign_typed(setting, words, "");
  }
}

void read_configuration(settings::Set& set, std::string_view command, const std::string& path) {
  std::map<std::string, IniEntry> entries;
  for (IniEntry& entry : parse_ini(read_small_file(path), path)) {
    if (!entry.section.empty() && entry.section != command) {
      throw InputError("{}this is in the section {}, but the command is {}. Change one of them.",
                       entry.origin, quote(entry.section), command);
    }
    const Setting& setting = lookup(set, command, entry.key, entry.origin);
    const bool is_list = setting.type() == Type::texts;
    if ((entries.contains(entry.key) && !is_list) || entry.key == "config") {
      throw InputError("{}{} is given twice. Keep one.", entry.origin, entry.key);
    }
    if (entry.words.empty()) throw InputError("{}{} needs a value.", entry.origin, entry.key);
    if (!is_list || setting.is_comma_separated()) {
      entry.words = {fmt::format("{}", fmt::join(entry.words, " "))};
    }
    if (setting.is_file()) entry.words = expand_patterns(entry.words);
    IniEntry& all = entries[entry.key];
    all.origin = entry.origin;
    all.words.insert(all.words.end(), entry.words.begin(), entry.words.end());
  }
  for (const auto& [name, entry] : entries) {
    Setting& setting = *set.find(name);
    if (!setting.is_assigned()) assign_typed(setting, entry.words, entry.origin);
  }
}

std::string value_text(const Setting& setting) {
  return fmt::format("{}", fmt::join(setting.words(), setting.is_comma_separated() ? "," : " "));
}

std::string configuration(const settings::Set& set, std::string_view command) {
  std::string text = fmt::format("[{}]\n", command);
  for (const Setting& setting : set.all()) {
    if (setting.words().empty() || setting.name() == "config") continue;
    // In a file, spaces belong to the names between commas.
    const Words words = setting.is_comma_separated() ? Words{value_text(setting)} : setting.words();
    text += fmt::format("{} = {}\n", setting.name(), join_words(words));
  }
  return text;
}

}  // namespace crowdspin::options
