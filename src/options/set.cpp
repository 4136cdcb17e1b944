#include "crowdspin/options/set.hpp"

#include <fmt/ranges.h>
#include <glob.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/options/ini.hpp"

namespace crowdspin::options {
namespace {

namespace po = boost::program_options;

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

std::string read_configuration(const std::string& path) {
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

}  // namespace

Set::Set(std::string command) : command_(std::move(command)) {}

Option& Set::declare(std::string name, std::string help) {
  Option& option = options_.emplace_back();
  option.name_ = std::move(name);
  option.help_ = std::move(help);
  option.section_ = section_;
  return option;
}

const Option& Set::find(std::string_view name) const {
  const auto option = std::ranges::find(options_, name, &Option::name_);
  if (option == options_.end()) throw std::logic_error(fmt::format("--{} is undeclared", name));
  return *option;
}

Option& Set::lookup(const std::string& name, const std::string& origin) {
  const auto option = std::ranges::find(options_, name, &Option::name_);
  if (option != options_.end()) return *option;
  std::vector<std::string> names;
  for (const Option& known : options_) names.push_back(known.name_);
  const std::optional<std::string> near = nearest(name, names);
  throw InputError("{}{} has no option {}. {}", origin, command_, quote("--" + name),
                   near ? fmt::format("Did you mean --{}?", *near)
                        : fmt::format("See crowdspin {} --help.", command_));
}

void Set::read_arguments(const std::vector<std::string>& arguments) {
  // Boost only splits the line. With nothing registered it cannot guess a prefix, or take the next
  // option for a value; each plain word then belongs to the option before it.
  const po::options_description nothing;
  namespace style = po::command_line_style;
  for (const std::string& word : arguments) {
    // Boost refuses this form too, but can loop forever while it words its message.
    if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      throw InputError("{} needs a value after its equals sign.", quote(word));
    }
  }
  const std::vector<po::option> items = po::command_line_parser(arguments)
                                            .options(nothing)
                                            .style(style::allow_long | style::long_allow_adjacent)
                                            .allow_unregistered()
                                            .run()
                                            .options;

  Option* current = nullptr;
  for (const po::option& item : items) {
    const bool is_word = item.string_key.empty();
    if (!is_word) {
      current = &lookup(item.string_key, "");
      if (current->given_ && current->arity_ != Option::Arity::many) {
        throw InputError("--{} is given twice. Keep one.", current->name_);
      }
      current->given_ = true;
    }
    for (const std::string& word : item.value) {
      if (current == nullptr || (is_word && current->arity_ == Option::Arity::flag) ||
          (current->arity_ != Option::Arity::many && !current->words_.empty())) {
        throw InputError(
            "{} belongs to no option. Put its option (such as --input) before it, or quotes "
            "around a value with spaces.",
            quote(word));
      }
      current->words_.push_back(word);
    }
  }
}

void Set::read_file(const std::string& path) {
  std::set<std::string> seen;
  for (IniEntry& entry : parse_ini(read_configuration(path), path)) {
    if (!entry.section.empty() && entry.section != command_) {
      throw InputError("{}this is in the section {}, but the command is {}. Change one of them.",
                       entry.origin, quote(entry.section), command_);
    }
    Option& option = lookup(entry.key, entry.origin);
    const bool is_list = option.arity_ == Option::Arity::many;
    if ((!seen.insert(entry.key).second && !is_list) || entry.key == "config") {
      throw InputError("{}{} is given twice. Keep one.", entry.origin, entry.key);
    }
    if (entry.words.empty()) throw InputError("{}{} needs a value.", entry.origin, entry.key);
    if (option.given_ && option.origin_.empty()) continue;  // The command line wins.

    if (!is_list || option.comma_separated_) {
      entry.words = {fmt::format("{}", fmt::join(entry.words, " "))};
    }
    if (option.names_files_) entry.words = expand_patterns(entry.words);
    option.words_.insert(option.words_.end(), entry.words.begin(), entry.words.end());
    option.origin_ = entry.origin;
    option.given_ = option.words_.size() > 1 || option.words_[0] != option.fallback_;
  }
}

void Set::parse(const std::vector<std::string>& arguments) {
  read_arguments(arguments);
  for (Option& option : options_) {
    if (!option.given_) continue;
    if (option.words_.empty() && option.arity_ == Option::Arity::flag) option.words_ = {"true"};
    if (option.words_.empty() || option.words_[0].empty()) {
      throw InputError("--{} needs a value: {}.", option.name_, option.usage());
    }
  }
  const auto config = std::ranges::find(options_, "config", &Option::name_);
  if (config != options_.end() && config->given_) read_file(config->words_[0]);

  for (Option& option : options_) {
    if (option.words_.empty() && option.fallback_) option.words_ = {*option.fallback_};
    if (option.words_.empty() && option.arity_ == Option::Arity::flag) option.words_ = {"false"};
    if (option.words_.empty()) {
      if (option.required_) {
        throw InputError("{} needs {}. See crowdspin {} --help.", command_, option.usage(),
                         command_);
      }
      continue;
    }
    try {
      option.assign_(option);
    } catch (const InputError& error) {
      throw InputError("{}--{}: {}", option.origin_, option.name_, error.what());
    }
  }
}

void Set::refuse(std::initializer_list<std::string_view> names,
                 std::string_view circumstance) const {
  for (const std::string_view name : names) {
    if (given(name)) {
      throw InputError("{}--{} does not apply {}. Leave it out.", find(name).origin_, name,
                       circumstance);
    }
  }
}

void Set::at_most_one(std::initializer_list<std::string_view> names) const {
  std::vector<std::string_view> set;
  std::ranges::copy_if(names, std::back_inserter(set), [&](auto name) { return given(name); });
  if (set.size() > 1) {
    throw InputError("--{} and --{} exclude each other. Keep one.", set[0], set[1]);
  }
}

std::string Set::configuration() const {
  std::string text = fmt::format("[{}]\n", command_);
  for (const Option& option : options_) {
    if (option.words_.empty() || option.name_ == "config") continue;
    if (option.comma_separated_) {  // In a file, spaces belong to the names between commas.
      const std::string list = fmt::format("{}", fmt::join(option.words_, ","));
      text += fmt::format("{} = {}\n", option.name_, join_words({&list, 1}));
    } else {
      text += fmt::format("{} = {}\n", option.name_, option.text());
    }
  }
  return text;
}

std::string Set::help() const {
  constexpr std::size_t indent = 30;
  constexpr std::size_t width = 100;
  std::string text;
  std::string section;
  for (const Option& option : options_) {
    if (option.section_ != section) text += fmt::format("\n{}:\n", section = option.section_);
    std::string line = "  " + option.usage();
    const std::string description = option.description();
    for (const std::string_view word : split(description, ' ')) {
      const bool first = word.data() == description.data();
      if (first ? line.size() >= indent : line.size() + word.size() >= width) {
        text += std::exchange(line, "") + '\n';
      }
      line = fmt::format("{:{}} {}", line, indent, word);
    }
    text += line + '\n';
  }
  return text;
}

std::vector<std::pair<std::string, std::string>> Set::reference() const {
  const auto cell = [](std::string_view text) {
    return fmt::format("{}", fmt::join(split(text, '|'), "\\|"));
  };
  std::vector<std::pair<std::string, std::string>> rows;
  for (const Option& option : options_) {
    rows.emplace_back(option.section_, fmt::format("| `{}` | {} |\n", cell(option.usage()),
                                                   cell(option.description())));
  }
  return rows;
}

}  // namespace crowdspin::options
