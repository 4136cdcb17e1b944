#include "inputs/series/columns.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::inputs {
namespace {

using table::Kind;

/// pandas's name for row numbers that were saved, read and saved again.
bool is_old_index(const std::string& name) { return name.starts_with("Unnamed: 0"); }

bool starts_with_index(const table::Reader& reader) {
  const std::string& name = reader.layout().names[0];
  if (reader.layout().kinds[0] != Kind::number) return false;
  if (name != "X") return name.empty() || name == "...1" || is_old_index(name);
  const std::vector<double> numbers = first_numbers(reader, 0);  // R's name for the same
  return numbers.size() > 2 && strictly_rises(numbers) &&
         numbers.back() == static_cast<double>(numbers.size());
}

/// "time" is likelier to name the times than "hour" is, and "hour" than "frame".
int time_name_rank(const std::string& name) {
  const table::TimeFormat format = table::TimeFormat::infer(name, {}, {});
  return format.axis == Axis::samples ? 0 : format.unit > 1 ? 1 : 2;
}

bool is_id_name(const std::string& name) {
  const std::string words = " " + table::folded(name);
  return words.ends_with(" id") || words == " user";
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
  if (!request.condition_column.empty()) {
    condition = reader.column(request.condition_column, "--condition-column");
  }
  const table::Layout& layout = reader.layout();
  if (layout.has_header && reader.columns() > 1 && starts_with_index(reader)) {
    index = 0;
  }
  find_time();
  std::vector<std::size_t> given = channel;
  for (const auto& column : {time, clock, value, segment}) {
    if (column) given.push_back(*column);
  }
  // Runs of one condition may be the segments too.
  if (condition && condition != segment) given.push_back(*condition);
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
  std::optional<std::size_t> named;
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
    if (!named || time_name_rank(name) > time_name_rank(layout.names[*named])) named = column;
  }
  if (named) return named;
  const std::vector<std::size_t> numbers = unused_numbers();
  if (numbers.empty()) return std::nullopt;
  if (!channel.empty() || (reader_.columns() == 1 && request_.bin_width &&
                           look_like_unix_times(first_numbers(reader_, 0)))) {
    return layout.has_header && numbers.size() > 1 ? std::nullopt : std::optional(numbers[0]);
  }
  const std::size_t column = index.value_or(numbers[0]);
  const std::vector<double> first = first_numbers(reader_, column);
  if (reader_.columns() == 1 || (column > 0 && !segment)) return std::nullopt;
  const auto is_fraction = [](double x) { return x != std::floor(x); };
  const auto differ_by_one = [](double a, double b) { return b - a == 1; };
  const bool is_no_count = std::ranges::any_of(first, is_fraction) ||
                           (are_evenly_spaced(first) && strictly_rises(first) &&
                            std::ranges::adjacent_find(first, differ_by_one) == first.end());
  const bool is_time = look_like_unix_times(first) ||
                       (index ? is_no_count : !layout.has_header && look_like_elapsed_times(first));
  return is_time ? std::optional(column) : std::nullopt;
}

std::vector<std::size_t> Roles::unused() const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < reader_.columns(); ++column) {
    if (column != time && column != clock && column != index && column != value &&
        column != segment && column != condition && !is_old_index(reader_.layout().names[column]) &&
        std::ranges::find(channel, column) == channel.end()) {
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

/// A table of values has one row for each channel at each step; a log of events does not.
Roles::Spacing Roles::spacing_within_channels() const {
  if (!time) return Spacing::uneven;
  table::Reader top = reader_.reopen();
  table::TimeColumn times(top, *time, clock, request_.time_unit);
  std::map<std::string, std::vector<Microseconds>> channels;
  for (std::size_t row = 0; row < top.layout().sample.size() && top.next(); ++row) {
    if (const auto moment = times.read())
      channels[std::string(top.cell(channel[0]))].push_back(*moment);
  }
  std::vector<Microseconds> gaps;
  for (auto& [name, moments] : channels) {
    std::ranges::sort(moments);
    for (std::size_t i = 1; i < moments.size(); ++i) gaps.push_back(moments[i] - moments[i - 1]);
  }
  const Microseconds least = gaps.size() < 2 ? 0 : std::ranges::min(gaps);
  if (least == 0) return Spacing::uneven;
  if (2 * std::ranges::count(gaps, least) > std::ssize(gaps)) return Spacing::even;
  const auto is_whole_minutes = [](Microseconds gap) {
    return gap % (60 * table::one_second) == 0;
  };
  return gaps.size() >= 50 && std::ranges::all_of(gaps, is_whole_minutes) ? Spacing::on_a_grid
                                                                          : Spacing::uneven;
}

std::optional<std::size_t> Roles::long_table_value() const {
  if (!request_.value_column.empty() || channel.size() > 1) return value;
  std::vector<std::size_t> numbers = unused_numbers();
  std::erase_if(numbers, [&](std::size_t c) { return is_id_name(reader_.layout().names[c]); });
  for (const std::size_t column : numbers) {
    const std::string_view name = reader_.layout().names[column];
    if (table::is_one_of(name, {"value", "values", "count", "counts", "n"})) return column;
  }
  if (numbers.empty()) return std::nullopt;
  const Spacing spacing = segment ? Spacing::even : spacing_within_channels();
  if (spacing == Spacing::uneven) return std::nullopt;
  if (spacing == Spacing::even && numbers.size() == 1) return numbers[0];
  throw InputError(
      "{} may hold values, in {} for instance, or a row for each event: name the values with "
      "--value-column, or give --value-column none to count the rows",
      reader_.path(), reader_.describe(numbers.back()));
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

}  // namespace crowdspin::inputs
