#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crowdspin {

std::string_view trim(std::string_view text);
/// ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);
/// The trimmed parts between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The finite number that is the whole of `text`, with a decimal point in any locale.
std::optional<double> parse_number(std::string_view text);

/// The candidate that `word` is most likely a mistyping of, if any is near.
std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates);
/// " Did you mean 'x'?", or nothing.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);

/// A user's text in quotes for a message, shortened, with control characters escaped.
std::string quote(std::string_view text);
/// "a, b, c and 4 more", with control characters escaped.
std::string list_names(std::span<const std::string> names, std::size_t most = 10);
/// "24,480".
std::string with_commas(std::size_t number);
/// "1 tie", "5,451 ties". The plural is the noun with an s unless given.
std::string count_of(std::size_t count, std::string_view noun, std::string_view plural = {});
/// "1.5 GB".
std::string describe_bytes(double bytes);

}  // namespace crowdspin
