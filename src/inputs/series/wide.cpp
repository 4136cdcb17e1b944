#include <algorithm>
#include <numeric>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "inputs/series/channels.hpp"
#include "inputs/series/conditions.hpp"
#include "inputs/series/rows.hpp"

namespace crowdspin::inputs {
namespace {

struct WideColumns {
  std::vector<std::size_t> channels;  ///< The covariates are the last.
  std::vector<std::size_t> text;      ///< Left out, as long as they hold no number.
};

/// Whether a column holds numbers with units, such as 12% or 3 kg. It is meant as a channel, and is
/// refused instead of being left out as text.
bool holds_amounts(const table::Reader& reader, std::size_t column) {
  return std::ranges::all_of(reader.layout().sample, [&](const table::Row& row) {
    const std::string_view cell = row[column];
    const std::size_t unit = cell.find_last_of("% ");
    return table::is_missing(cell) ||
           (unit != cell.npos &&
            table::kind_of(table::trimmed(cell.substr(0, unit))) == table::Kind::number);
  });
}

/// Adds a column that `option` names, which must be among the `unused`.
void add_named_column(std::vector<std::size_t>& columns, std::size_t column,
                      std::string_view option, std::span<const std::size_t> unused,
                      const table::Reader& reader) {
  if (!std::ranges::binary_search(unused, column)) {
    throw InputError(
        "{}: {} of {} holds the times, row numbers or segments, or has another role: leave it "
        "out, or give --time-column none",
        option, reader.describe(column), reader.path());
  }
  if (std::ranges::count(columns, column) > 0) {
    throw InputError("{} names {} twice", option, reader.describe(column));
  }
  columns.push_back(column);
}

WideColumns channel_columns(const table::Reader& reader, const Roles& roles,
                            const SeriesRequest& request) {
  WideColumns columns;
  if (roles.value) return {{*roles.value}, {}};
  const std::vector<std::size_t> unused = roles.unused();
  for (const std::string& item : expand_ranges(request.columns)) {
    const std::size_t column = reader.column(item, "--columns");
    if (column == roles.time && request.time_column.empty() && request.columns.size() > 1) continue;
    if (column == roles.condition) continue;
    add_named_column(columns.channels, column, "--columns", unused, reader);
  }
  if (!request.columns.empty()) return columns;
  for (const std::size_t column : unused) {
    const table::Kind kind = reader.layout().kinds[column];
    const bool is_channel = kind == table::Kind::number || kind == table::Kind::missing ||
                            holds_amounts(reader, column);
    (is_channel ? columns.channels : columns.text).push_back(column);
  }
  return columns;
}

WideColumns choose_wide_columns(const table::Reader& reader, const Roles& roles,
                                const SeriesRequest& request) {
  WideColumns columns = channel_columns(reader, roles, request);
  const std::vector<std::size_t> unused = roles.unused();
  std::vector<std::size_t> covariates;
  for (const std::string& item : expand_ranges(request.covariates)) {
    add_named_column(covariates, reader.column(item, "--covariates"), "--covariates", unused,
                     reader);
    std::erase(columns.channels, covariates.back());
    std::erase(columns.text, covariates.back());
  }
  columns.channels.insert(columns.channels.end(), covariates.begin(), covariates.end());
  return columns;
}

void check_text_columns(const table::Reader& reader, std::span<const std::size_t> columns) {
  for (const std::size_t column : columns) {
    if (table::likely_number(reader.cell(column))) {
      reader.reject(column,
                    "is a number in a column that starts with text: write NA for missing "
                    "values, or choose the channels with --columns");
    }
  }
}

void report_text_columns(const table::Reader& reader, const WideColumns& columns,
                         Records& records) {
  std::vector<std::string> described;
  std::vector<std::string> may_name_channels;
  for (const std::size_t column : columns.text) {
    described.push_back(reader.describe(column));
    if (reader.layout().kinds[column] == table::Kind::text) {
      may_name_channels.push_back(described.back());
    }
  }
  if (!may_name_channels.empty()) {
    records.repeat_hint = fmt::format(
        "If this is a long table or an event log, say with --channel-column which column names "
        "the channels. There is text in {}.",
        list_names(may_name_channels));
  }
  if (columns.channels.empty() && reader.layout().sample.size() < 2 &&
      !reader.layout().has_header) {
    throw InputError("{} has no rows of numbers", reader.path());
  }
  if (columns.channels.empty()) {
    throw InputError("{} has no column of numbers. {}", reader.path(),
                     records.repeat_hint.empty()
                         ? "To count its rows as events, give --value-column none."
                         : records.repeat_hint);
  }
  if (records.repeat_hint.empty()) {
    records.repeat_hint =
        "For a long table or an event log, give --channel-column; for other times, --time-column.";
  }
  if (!described.empty()) records.left_out.push_back(list_names(described) + ", without numbers");
}

}  // namespace

Records read_wide(table::Reader& reader, const SeriesRequest& request) {
  Records records;
  const Roles roles(reader, request);
  const bool digit_rows = has_digit_rows(reader, request);
  const WideColumns columns =
      digit_rows ? WideColumns{{0}, {}} : choose_wide_columns(reader, roles, request);
  report_text_columns(reader, columns, records);
  records.columns_are_chosen = !digit_rows;
  for (const std::size_t column : columns.channels) {
    records.names.push_back(reader.layout().names[column]);
  }
  if (digit_rows) records.names.assign(reader.layout().sample.front()[0].size(), "");
  require_room(records.names.size(), 1, reader.path());
  Block empty{reader.path()};
  empty.channels.resize(records.names.size());
  std::iota(empty.channels.begin(), empty.channels.end(), 0);
  empty.values.resize(records.names.size());

  TimedRows rows(reader, roles, request, records);
  Segments segments(reader, roles);
  ConditionColumn conditions(reader, roles);
  if (!roles.segment) rows.reserve(records.blocks.emplace_back(empty));
  while (rows.next()) {
    const std::size_t segment = segments.of_row();
    if (segment == records.blocks.size()) records.blocks.emplace_back(empty).segment = segment;
    Block& block = records.blocks[segment];
    rows.append_to(block);
    conditions.append_to(block);
    auto values = block.values.begin();
    if (digit_rows) {
      for (const double digit : digits_of_row(reader)) (values++)->push_back(digit);
    } else {
      for (const std::size_t column : columns.channels)
        (values++)->push_back(reader.number(column));
    }
    check_text_columns(reader, columns.text);
  }
  rows.finish();
  records.layout = digit_rows ? "rows of digits"
                              : fmt::format("a wide table with {} header and {}",
                                            reader.layout().has_header ? "a" : "no",
                                            roles.describe_times(rows.format()));
  segments.finish(records);
  conditions.finish(records);
  if (roles.index) records.left_out.emplace_back("column 1, the row numbers");
  return records;
}

}  // namespace crowdspin::inputs
