#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crowdspin::options {

struct IniEntry {
  std::string origin;   ///< "run.ini, line 3: "
  std::string section;  ///< Empty before the first `[section]`.
  std::string key;
  std::vector<std::string> words;
};

/// Lines of `key = value`. Words may be quoted, and a comment starts with `#` or `;` at the start
/// of a line or with `#` after a space, so `run#2.h5` is a file name.
std::vector<IniEntry> parse_ini(std::string_view text, std::string_view file_name);

/// Words, quoted where parse_ini needs that to read them back.
std::string join_words(std::span<const std::string> words);

}  // namespace crowdspin::options
