#include <algorithm>
#include <optional>
#include <set>

#include "crowdspin/table/time_column.hpp"
#include "table/ascii.hpp"
#include "table/sample.hpp"

namespace crowdspin::table {
namespace {

using Rows = std::span<const SampleRow>;

bool is_typed(Kind kind) { return kind != Kind::text && kind != Kind::missing; }

/// Whether a cell is a word, and not a number gone wrong such as "about 3", inf or #DIV/0!.
bool is_plain_name(std::string_view cell) {
  const std::string name = caseless(cell);
  return std::ranges::none_of(name, is_digit) && !name.ends_with('!') && !name.ends_with("inf") &&
         name != "-";
}

/// Whether a row is data, judged by the columns that hold numbers or times further down. A row with
/// a few bad cells is data too, so that it is refused and not skipped.
bool looks_like_data(const SampleRow& row, const std::vector<Kind>& kinds) {
  std::size_t fitting = 0;
  std::size_t unfitting = 0;
  bool is_first = true;
  bool starts_with_name = false;
  bool has_fraction = false;
  for (std::size_t column = 0; column < std::min(row.filled, kinds.size()); ++column) {
    const Kind kind = is_typed(kinds[column]) ? kind_of(row.cells[column]) : Kind::missing;
    if (kind == Kind::missing) {
      continue;
    }
    const bool fits = kind == kinds[column];
    if (kinds[column] != Kind::number) {
      return fits || (kind != Kind::text && column + 1 < row.filled);
    }
    if (is_first) starts_with_name = !fits && is_plain_name(row.cells[column]);
    has_fraction =
        has_fraction || (fits && row.cells[column].find_first_of(".,") != std::string_view::npos);
    is_first = false;
    ++(fits ? fitting : unfitting);
  }
  if (is_first) {  // nothing to judge by
    const auto is_absent = [](std::string_view cell) { return is_missing(cell); };
    return row.cells.size() == kinds.size() && std::ranges::all_of(row.cells, is_absent);
  }
  // Channels may be named by numbers, as in "time,101,102".
  if (starts_with_name && (!has_fraction || is_time_name(row.cells[0]))) return false;
  return fitting >= unfitting;
}

/// Whether the first column names the rows, as the index that pandas and R write. Taken `strictly`,
/// times and the number 0 do not, since a decimal comma may be what makes such rows longer.
bool has_row_names(Rows rows, bool strictly) {
  std::set<std::string_view> seen;
  return !rows.empty() && std::ranges::all_of(rows, [&](const SampleRow& row) {
    const std::string_view name = row.cells.front();
    const Kind kind = kind_of(name);
    const bool is_index = std::ranges::all_of(name, is_digit) && !(strictly && name == "0");
    const bool fits = kind == Kind::number ? is_index : kind == Kind::text || !strictly;
    return !name.empty() && fits && seen.insert(name).second;
  });
}

/// Whether a row is pandas's header for unnamed columns, or any other row of numbers with an empty
/// corner above row names.
bool is_header_of_numbers(Rows rows) {
  const SampleRow& row = rows.front();
  if (!row.cells.front().empty() || row.filled < 2 || rows.size() < 2) {
    return false;
  }
  bool counts_from_zero = row.filled > 2;
  for (std::size_t column = 1; column < row.filled; ++column) {
    counts_from_zero = counts_from_zero && row.cells[column] == std::to_string(column - 1);
  }
  std::set<std::string_view> names(row.cells.begin() + 1, row.cells.end());
  return counts_from_zero ||
         (names.size() + 1 >= row.filled && has_row_names(rows.subspan(1), false));
}

/// Orders rows by how much they look like a header: by their names, then by naming a time, then by
/// not being a remark such as "Source: x, y" or "Exported,2024-01-31".
std::size_t header_rank(const SampleRow& row, std::size_t names) {
  const auto cells = std::span(row.cells).first(std::min<std::size_t>(row.filled, 100));
  const bool is_remark =
      cells[0].starts_with('#') || std::ranges::any_of(cells, [](auto cell) {
        return cell.find(':') != cell.npos || cell == "-" || is_typed(kind_of(cell));
      });
  const bool names_time = !cells[0].starts_with('#') && std::ranges::any_of(cells, is_time_name);
  return 4 * names + (names_time ? 2 : 0) + (is_remark ? 0 : 1);
}

/// The header among the rows above the data: the likeliest of the last block of rows, and of
/// equally likely ones the first, since units stand below names.
std::optional<std::size_t> choose_header(Rows above, const Sample& sample, std::size_t data_width) {
  std::optional<std::size_t> best;
  std::size_t most = 0;
  for (std::size_t index = 0; index < above.size(); ++index) {
    const SampleRow& row = above[index];
    const auto names = static_cast<std::size_t>(
        std::ranges::count_if(row.cells, [](auto cell) { return !cell.empty(); }));
    const bool fits = row.filled == data_width || row.filled + 1 == data_width ||
                      (row.cells.size() == sample.width && names > 1);
    const bool is_title = names == 1 && data_width > 1 && row.filled == 1 &&
                          !(data_width == 2 && sample.splitter->was_quoted(row.cells[0]));
    // A last row of several names that does not fit is a ragged header, not a title.
    const bool is_ragged =
        index + 1 == above.size() && !best && names > 1 && sample.dialect.separator != ' ';
    const bool supersedes = row.after_empty_row || data_width == 1;
    const std::size_t rank = header_rank(row, names);
    if (((fits && !is_title) || is_ragged) && (rank > most || supersedes)) {
      best = index;
      most = rank;
    }
  }
  return best;
}

struct Division {
  std::optional<std::size_t> header;
  std::size_t data = 0;
};

Division divide(const Sample& sample, const Format& format, const Hints& hints) {
  const Rows rows = sample.rows;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (format.header != Header::absent && hints.is_header && hints.is_header(rows[index].cells)) {
      return {index, index + 1};
    }
  }
  const std::vector<Kind> kinds = commonest_kinds(sample.body(), sample.width);
  const bool typed = std::ranges::any_of(kinds, is_typed);
  const auto first = std::ranges::find_if(rows, [&](const SampleRow& row) {
    return typed ? looks_like_data(row, kinds)
                 : row.filled >= std::min<std::size_t>(sample.width, 2);
  });
  const std::size_t data = first == rows.end() ? 0 : static_cast<std::size_t>(first - rows.begin());
  if (rows.empty() || format.header == Header::absent) {
    return {};
  }
  std::size_t data_width = 0;
  for (const SampleRow& row : sample.body()) {
    data_width = std::max(data_width, std::min(row.filled, sample.width));
  }
  if (is_header_of_numbers(rows.subspan(data))) {
    return {data, data + 1};
  }
  if (const auto header = choose_header(rows.first(data), sample, data_width)) {
    return {header, *header + 1};
  }
  return format.header == Header::present ? Division{data, data + 1} : Division{{}, data};
}

/// The names in a comment such as "# time,a,b" just above the data, as NumPy writes them.
Row names_in_comment(const Sample& sample, std::size_t data_line) {
  const auto comment = std::ranges::find(sample.comments, data_line - 1, &SampleRow::line);
  const char separator = sample.dialect.separator;
  if (comment == sample.comments.end() || separator == ' ' || sample.width < 2) {
    return {};
  }
  const std::string text(trimmed(comment->cells.front().substr(1)));
  const Sample split(text, true, sample.dialect);
  const bool is_prose = text.find({separator, ' '}) != std::string::npos;
  if (is_prose || split.rows.size() != 1 || split.width != sample.width ||
      std::ranges::none_of(split.rows[0].cells,
                           [](auto cell) { return kind_of(cell) == Kind::text; })) {
    return {};
  }
  return {split.rows[0].cells.begin(), split.rows[0].cells.end()};
}

Row names_in_header(const SampleRow& header, Rows data, const Sample& sample) {
  Row names(header.cells.begin(), header.cells.end());
  const auto is_one_longer = [&](const SampleRow& row) {
    return row.cells.size() == names.size() + 1;
  };
  const auto fills_last = [&](const SampleRow& row) { return row.filled > names.size(); };
  if (std::ranges::all_of(data, is_one_longer) && std::ranges::any_of(data, fills_last) &&
      has_row_names(data, sample.dialect.separator != ' ')) {
    names.insert(names.begin(), "");  // R's write.table leaves the corner out
  }
  if (names.front().starts_with('#') && names.size() > 1 && !names[1].starts_with('#') &&
      !sample.splitter->was_quoted(header.cells.front())) {
    names.front().erase(0, 1);
  }
  return names;
}

}  // namespace

Top find_header(const Sample& sample, const Format& format, const Hints& hints) {
  const Division division = divide(sample, format, hints);
  const Rows rows = sample.rows;
  const Rows data = rows.subspan(division.data);
  Top top;
  Layout& layout = top.layout;
  layout.separator = sample.dialect.separator;
  if (division.header) {
    layout.names = names_in_header(rows[*division.header], data, sample);
    top.first_data_line = rows[*division.header].line + 1;
  } else if (!data.empty()) {
    top.first_data_line = data.front().line;
    if (format.header == Header::detect) {
      layout.names = names_in_comment(sample, data.front().line);
    }
  }
  layout.has_header = !layout.names.empty();
  layout.names.resize(layout.has_header ? layout.names.size() : sample.width);
  const auto last_is_unused = [&] {
    return layout.names.back().empty() && std::ranges::none_of(data, [&](const SampleRow& row) {
             return row.filled >= layout.names.size();
           });
  };
  while (!layout.names.empty() && last_is_unused()) {
    layout.names.pop_back();
  }
  if (hints.columns > 0) layout.names.resize(hints.columns);
  layout.kinds = commonest_kinds(data, layout.names.size());
  for (const SampleRow& row : data) {
    const std::size_t width = layout.names.size();
    if (row.cells.size() >= width || (hints.short_rows && width <= 1000)) {
      const auto cells = std::span(row.cells).first(std::min(row.cells.size(), width));
      layout.sample.emplace_back(cells.begin(), cells.end()).resize(width);
    }
  }
  for (const SampleRow& row : rows.first(division.header.value_or(division.data))) {
    const auto cells = std::span(row.cells).first(row.filled);
    layout.preamble.emplace_back(cells.begin(), cells.end());
  }
  for (const SampleRow& comment : sample.comments) {
    if (data.empty() || comment.line < data.front().line) {
      layout.comments.emplace_back(comment.cells.front());
    }
  }
  return top;
}

}  // namespace crowdspin::table
