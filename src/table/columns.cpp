#include <fmt/format.h>

#include <algorithm>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/table/reader.hpp"
#include "table/ascii.hpp"

namespace crowdspin::table {

std::function<bool(Cells)> header_with(std::initializer_list<std::string_view> names) {
  std::vector<std::string> known;
  std::ranges::transform(names, std::back_inserter(known), folded);
  return [known](Cells cells) {
    return std::ranges::any_of(cells, [&](std::string_view cell) {
      return std::ranges::find(known, folded(cell)) != known.end();
    });
  };
}

std::optional<std::size_t> Reader::find(std::string_view name) const {
  const std::vector<std::string>& names = layout().names;
  std::vector<std::size_t> matches;
  const std::string wanted = folded(name);
  for (std::size_t column = 0; column < names.size() && !wanted.empty(); ++column) {
    if (folded(names[column]) == wanted) matches.push_back(column);
  }
  const auto differs = [&](std::size_t column) { return names[column] != name; };
  if (!std::ranges::all_of(matches, differs)) std::erase_if(matches, differs);
  if (matches.size() > 1) {
    throw InputError("{}: columns {} and {} are both named {}: rename one, or give its number",
                     path(), matches[0] + 1, matches[1] + 1, quote(name));
  }
  return matches.empty() ? std::nullopt : std::optional(matches.front());
}

std::optional<std::size_t> Reader::find_any(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    if (const auto found = find(name)) return found;
  }
  return std::nullopt;
}

std::size_t Reader::column(std::string_view name_or_number, std::string_view option) const {
  const std::string_view wanted = trimmed(name_or_number);
  const std::string prefix = option.empty() ? "" : fmt::format("{}: ", option);
  const auto named = find(wanted);
  const double number = std::ranges::all_of(wanted, is_digit) ? number_in(wanted).value_or(-1) : -1;
  if (number >= 1 && number <= static_cast<double>(columns_)) {
    const auto numbered = static_cast<std::size_t>(number) - 1;
    if (named && *named != numbered) {
      throw InputError(
          "{0}in {1}, {2} is both the name of column {3} and the number of another: "
          "write 0{2} for the number {2}, or 0{3} for the column with that name",
          prefix, path(), wanted, *named + 1);
    }
    return numbered;
  }
  if (named) return *named;
  if (number >= 0) {
    throw InputError("{}{} has no column {}: its columns are numbered from 1 to {}", prefix, path(),
                     wanted, columns_);
  }
  if (!layout().has_header) {
    throw InputError("{}{} has no header, and so no column {}: {}", prefix, path(), quote(wanted),
                     option.empty() ? "add a header" : "give its number, or add --header yes");
  }
  throw InputError("{}{} has no column {}.{} Its columns are {}", prefix, path(), quote(wanted),
                   suggestion(wanted, layout().names), list_names(layout().names, 20));
}

std::string Reader::describe(std::size_t column) const {
  const std::string& name = layout().names[column];
  return name.empty() ? fmt::format("column {}", column + 1)
                      : fmt::format("column {} ({})", column + 1, quote(name));
}

}  // namespace crowdspin::table
