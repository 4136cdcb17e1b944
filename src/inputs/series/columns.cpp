#include "inputs/series/columns.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::inputs {
namespace {

using table::Kind;

/// A column's numbers in the first rows, without the cells that hold none.
std::vector<double> first_numbers(const table::Reader& reader, std::size_t column) {
  std::vector<double> numbers;
  for (const table::Row& row : reader.layout().sample) {
    const std::string& cell = row[column];
    const auto number = table::number_in(cell, cell.find(',') == cell.npos ? '.' : ',');
    if (number) numbers.push_back(*number);
  }
  return numbers;
}

bool strictly_rises(const std::vector<double>& numbers) {
  return std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
}

/// Whether the numbers all differ and, once sorted, mostly lie one step apart.
bool are_evenly_spaced(std::vector<double> numbers) {
  std::ranges::sort(numbers);
  if (numbers.size() < 2 || !strictly_rises(numbers)) return false;
  std::vector<double> gaps;
  for (std::size_t i = 1; i < numbers.size(); ++i) gaps.push_back(numbers[i] - numbers[i - 1]);
  const double step = std::ranges::min(gaps);
  const auto even = std::ranges::count_if(gaps, [&](double gap) { return gap < 1.1 * step; });
  return 2 * static_cast<std::size_t>(even) > gaps.size();
}

bool look_like_unix_times(const std::vector<double>& numbers) {
  if (numbers.size() < 2) return false;
  const auto [least, most] = std::ranges::minmax(numbers);
  const double seconds = least < 1e11 ? least : least / 1e3;
  return seconds > 6e8 && seconds < 4e9 && most < 1.2 * least && most > least &&
         (strictly_rises(numbers) || are_evenly_spaced(numbers));
}

/// Whether a first column without a name counts time. Few rows must also rise, since a few counts
/// can be evenly spaced by chance.
bool look_like_elapsed_times(const std::vector<double>& numbers) {
  const bool rises = strictly_rises(numbers);
  return (rises && numbers.size() >= 20) ||
         (numbers.size() >= (rises ? 4U : 12U) && are_evenly_spaced(numbers));
}

bool is_index_name(const std::string& name) {
  return name.empty() || name.starts_with("Unnamed: 0") || name == "...1";
}

/// pandas names unnamed columns 0,1,2,..., which could also be a row of data.
void settle_counting_header(table::Reader& reader) {
  const table::Layout& layout = reader.layout();
  if (layout.has_header || reader.format().header != table::Header::detect ||
      layout.sample.size() < 2 || layout.separator == ' ' || reader.columns() < 2) {
    return;
  }
  const auto width = static_cast<double>(reader.columns());
  double largest = 0;
  bool has_fractions = false;
  for (std::size_t column = 0; column < reader.columns(); ++column) {
    if (layout.sample.front()[column] != std::to_string(column)) return;
    const std::vector<double> numbers = first_numbers(reader, column);
    if (column == 0 && look_like_elapsed_times(numbers)) return;
    for (const double number : std::span(numbers).subspan(1)) {
      largest = std::max(largest, number);
      has_fractions = has_fractions || number != std::floor(number);
    }
  }
  if (width > 4 || has_fractions || (largest == 1 && width > 2)) {
    reader.take_first_row_as_header();
  } else if (largest >= 10 && width > 2) {
    throw InputError(
        "{}: its first row, 0,1,2..., may be data or the header that pandas writes: "
        "give --header yes or --header no",
        reader.path());
  }
}

}  // namespace

Roles::Roles(table::Reader& reader, const SeriesRequest& request)
    : reader_(reader), request_(request) {
  for (const std::string& name : request.channel_column) {
    channel.push_back(reader.column(name, "--channel-column"));
  }
  if (!request.value_column.empty() && request.value_column != "none") {
    value = reader.column(request.value_column, "--value-column");
  }
  if (!request.segment_column.empty()) {
    segment = reader.column(request.segment_column, "--segment-column");
  }
  const table::Layout& layout = reader.layout();
  if (layout.has_header && reader.columns() > 1 && is_index_name(layout.names[0]) &&
      layout.kinds[0] == Kind::number) {
    index = 0;
  }
  find_time();
  std::vector<std::size_t> given = channel;
  for (const auto& column : {time, clock, value, segment}) {
    if (column) given.push_back(*column);
  }
  std::ranges::sort(given);
  if (const auto twice = std::ranges::adjacent_find(given); twice != given.end()) {
    throw InputError("{}: the options give {} two roles: name another column for one of them",
                     reader.path(), reader.describe(*twice));
  }
}

void Roles::find_time() {
  const std::vector<std::string>& asked = request_.time_column;
  if (asked.size() > 2) throw InputError("--time-column takes one column, or a date and a time");
  if (asked.size() == 1 && asked[0] == "none") return;
  if (!asked.empty()) time = reader_.column(asked[0], "--time-column");
  if (asked.size() == 2) clock = reader_.column(asked[1], "--time-column");
  const table::Layout& layout = reader_.layout();
  const auto first_of = [&](Kind kind) -> std::optional<std::size_t> {
    std::optional<std::size_t> first;
    for (const std::size_t column : unused()) {
      if (layout.kinds[column] != kind) continue;
      if (table::is_time_name(layout.names[column])) return column;
      first = first.value_or(column);
    }
    return first;
  };
  if (!time) time = first_of(Kind::date);
  if (!time) time = first_of(Kind::clock);
  if (!time) time = find_numeric_time();
  if (time && asked.empty() && layout.kinds[*time] == Kind::date) {
    const auto has_colon = [&](const table::Row& row) {
      return row[*time].find(':') != std::string::npos;
    };
    if (std::ranges::none_of(layout.sample, has_colon)) clock = first_of(Kind::clock);
  }
  if (time == index) index.reset();
}

std::optional<std::size_t> Roles::find_numeric_time() const {
  const table::Layout& layout = reader_.layout();
  std::optional<std::size_t> counter;
  for (const std::size_t column : unused()) {
    const std::string& name = layout.names[column];
    if (!table::is_time_name(name)) continue;
    // T may be a temperature, and a letter among letters a spin.
    if (name.size() == 1 && channel.empty() && !segment && layout.kinds[column] == Kind::number) {
      const std::vector<double> numbers = first_numbers(reader_, column);
      if (!std::ranges::is_sorted(numbers) && !are_evenly_spaced(numbers) &&
          (column > 0 || name == "T")) {
        continue;
      }
    }
    if (table::TimeFormat::infer(name, {}, {}).axis != Axis::samples) return column;
    counter = counter.value_or(column);
  }
  if (counter) return counter;
  const std::vector<std::size_t> numbers = unused_numbers();
  if (numbers.empty()) return std::nullopt;
  if (!channel.empty() || (reader_.columns() == 1 && request_.bin_width &&
                           look_like_unix_times(first_numbers(reader_, 0)))) {
    return layout.has_header && numbers.size() > 1 ? std::nullopt : std::optional(numbers[0]);
  }
  const std::size_t column = index.value_or(numbers[0]);
  const std::vector<double> first = first_numbers(reader_, column);
  if (reader_.columns() == 1 || (column > 0 && !segment)) return std::nullopt;
  const bool is_whole = std::ranges::all_of(first, [](double x) { return x == std::floor(x); });
  const bool is_time = look_like_unix_times(first) ||
                       (index ? !is_whole : !layout.has_header && look_like_elapsed_times(first));
  return is_time ? std::optional(column) : std::nullopt;
}

std::vector<std::size_t> Roles::unused() const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < reader_.columns(); ++column) {
    if (column != time && column != clock && column != index && column != value &&
        column != segment && std::ranges::find(channel, column) == channel.end()) {
      columns.push_back(column);
    }
  }
  return columns;
}

std::vector<std::size_t> Roles::unused_numbers() const {
  std::vector<std::size_t> columns = unused();
  std::erase_if(columns, [&](std::size_t c) { return reader_.layout().kinds[c] != Kind::number; });
  return columns;
}

/// Whether the first rows give each channel at most one row at each of the same few times, as a
/// table of values does and a log of events does not.
bool Roles::has_regular_channels() const {
  if (!time || channel.size() != 1) return false;
  std::set<std::string> times;
  std::set<std::string> channels;
  std::set<std::pair<std::string, std::string>> pairs;
  for (const table::Row& row : reader_.layout().sample) {
    const std::string moment =
        row[*time] + (clock ? row[*clock] : "") + " " + (segment ? row[*segment] : "");
    times.insert(moment);
    channels.insert(row[channel[0]]);
    if (!pairs.emplace(moment, row[channel[0]]).second) return false;
  }
  return channels.size() > 1 && 4 * pairs.size() >= 3 * times.size() * channels.size();
}

std::optional<std::size_t> Roles::long_table_value() const {
  if (!request_.value_column.empty() || channel.size() > 1) return value;
  const std::vector<std::size_t> numbers = unused_numbers();
  const auto is_value_name = table::header_with({"value", "values", "count", "counts", "n"});
  for (const std::size_t column : numbers) {
    const std::string_view name = reader_.layout().names[column];
    if (is_value_name({&name, 1})) return column;
  }
  if (numbers.empty() || !has_regular_channels()) return std::nullopt;
  if (numbers.size() == 1) return numbers[0];
  throw InputError(
      "{} has one row for each time and channel, and several columns of numbers: "
      "name one with --value-column, or give --value-column none to count the rows",
      reader_.path());
}

std::optional<std::size_t> Roles::file_value() const {
  if (!request_.value_column.empty()) return value;
  const std::vector<std::size_t> numbers = unused_numbers();
  const auto after = std::ranges::upper_bound(numbers, time.value_or(0));
  if (numbers.empty()) return std::nullopt;
  return time && after != numbers.end() ? *after : numbers.front();
}

table::TimeColumn Roles::time_reader() const {
  if (!time) {
    throw InputError("{}: no column of times was found: name it with --time-column",
                     reader_.path());
  }
  table::TimeColumn times(reader_, *time, clock, request_.time_unit);
  if (request_.time_unit && times.format().form != table::TimeFormat::Form::number) {
    throw InputError("--time-unit does not apply, since the times of {} are not numbers",
                     reader_.path());
  }
  return times;
}

std::string Roles::describe_times(const table::TimeFormat& format) const {
  if (!time) return "no column of times";
  return fmt::format("times in {}{}, read as {}", reader_.describe(*time),
                     clock ? " and " + reader_.describe(*clock) : "", format.describe());
}

table::Reader open_series_table(const std::string& path, const SeriesRequest& request) {
  std::vector<std::string> known;
  const auto add = [&](const std::string& name) {
    if (table::kind_of(name) == Kind::text) known.push_back(table::folded(name));
  };
  std::ranges::for_each(request.time_column, add);
  std::ranges::for_each(request.channel_column, add);
  add(request.value_column);
  add(request.segment_column);
  table::Hints hints;
  if (!known.empty()) {
    hints.is_header = [known](table::Cells cells) {
      return std::ranges::all_of(known, [&](const std::string& name) {
        return std::ranges::find(cells, name, table::folded) != cells.end();
      });
    };
  }
  table::Reader reader(path, request.format, hints);
  settle_counting_header(reader);
  return reader;
}

bool has_digit_rows(const table::Reader& reader, const SeriesRequest& request) {
  const std::vector<table::Row>& rows = reader.layout().sample;
  if (reader.columns() != 1) return false;
  bool is_no_number = false;  // a leading zero, or more digits than a count has
  for (const table::Row& row : rows) {
    if (row[0].find_first_not_of("01") != std::string::npos) return false;
    is_no_number =
        is_no_number ||
        (row[0].size() > 1 && (row[0][0] == '0' || row[0].size() > 6 || request.expects_spins));
  }
  return is_no_number;
}

std::vector<double> digits_of_row(const table::Reader& reader) {
  const std::string_view row = reader.cell(0);
  const std::size_t width = reader.layout().sample.front()[0].size();
  if (row.size() != width || row.find_first_not_of("01") != row.npos) {
    reader.reject(0, fmt::format("is not {} digits of 0 and 1, as the first row is: correct it, "
                                 "and keep its leading zeros",
                                 width));
  }
  std::vector<double> digits(width);
  std::ranges::transform(row, digits.begin(), [](char digit) { return digit - '0'; });
  return digits;
}

}  // namespace crowdspin::inputs
