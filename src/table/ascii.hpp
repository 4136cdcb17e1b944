#pragma once

#include <algorithm>
#include <string_view>

/// Scanning that no locale affects.
namespace crowdspin::table {

inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

inline char lower(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

inline bool is_letter(char byte) { return lower(byte) >= 'a' && lower(byte) <= 'z'; }

/// Whether `text` is the lower-case `word` in any letter case.
inline bool same_letters(std::string_view text, std::string_view word) {
  return std::ranges::equal(text, word, {}, lower);
}

/// Removes `prefix` from the front of `text`, if it is there.
inline bool take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

template <class Predicate>
std::string_view take_while(std::string_view& text, Predicate belongs) {
  std::size_t count = 0;
  while (count < text.size() && belongs(text[count])) {
    ++count;
  }
  const std::string_view run(text.data(), count);
  text.remove_prefix(count);
  return run;
}

inline std::string_view take_digits(std::string_view& text) {
  return take_while(text, [](char byte) { return is_digit(byte); });
}

}  // namespace crowdspin::table
