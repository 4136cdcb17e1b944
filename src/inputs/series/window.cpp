#include <algorithm>
#include <cmath>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "inputs/series/records.hpp"

namespace crowdspin::inputs {
namespace {

using table::one_second;

std::optional<Microseconds> duration_in(std::string_view text) {
  try {
    return table::TimeFormat().from_number(parse_duration(text).value);
  } catch (const InputError&) {
    return std::nullopt;  // the caller's message shows all the forms that fit
  }
}

/// The first and last moments that a bound means.
using Moments = std::pair<Microseconds, Microseconds>;

std::optional<Moments> year_in(const std::string& text) {
  if (text.size() != 4 || text.find_first_not_of("0123456789") != text.npos) return std::nullopt;
  const auto first_day = table::parse_date(text + "-01-01");
  const auto last_day = table::parse_date(text + "-12-31");
  if (!first_day || !last_day) return std::nullopt;
  return Moments{first_day->time, last_day->time + table::one_day - 1};
}

/// A date without a time is its whole day, and a year alone its whole year.
Moments parse_bound(std::string_view option, const std::string& text,
                    const table::TimeFormat& format, table::DateOrder order) {
  if (const auto year = year_in(text); year && format.axis == Axis::dates) return *year;
  std::optional<Microseconds> time;
  if (const auto number = parse_number(text)) {
    const bool is_text = format.form == table::TimeFormat::Form::date;
    const std::string_view example = text;
    const auto own = is_text ? table::TimeFormat::infer("", {&example, 1}, std::nullopt) : format;
    if (own.axis == format.axis) time = own.from_number(*number);
  } else if (format.axis == Axis::dates) {
    if (const auto date = table::parse_date(text, order)) {
      return {date->time, date->time + (date->has_time_of_day ? 0 : table::one_day - 1)};
    }
  } else if (format.axis == Axis::elapsed) {
    time = table::kind_of(text) == table::Kind::text ? duration_in(text) : table::parse_clock(text);
  }
  if (time) return {*time, *time};
  throw InputError("{}: {} does not fit the input's times: give {}", option, quote(text),
                   format.axis == Axis::dates     ? "a date such as 2011-05-18 or 2011-05-18T09:05"
                   : format.axis == Axis::elapsed ? "a time such as 90, 5min or 09:05:00"
                                                  : "the number of a sample");
}

std::optional<Rate> rate_of(const SeriesRequest& request, Axis axis, bool times_are_row_numbers) {
  if (!request.rate) return std::nullopt;
  if (axis != Axis::samples) {
    throw InputError(
        "--rate is for input without times, and {} has them: remove it, or give --time-column "
        "none to ignore a table's column of times",
        request.files[0]);
  }
  const double step = request.rate->has_unit ? request.rate->value : 1 / request.rate->value;
  if (!(step >= 1e-9 && step <= 1e9)) throw InputError("--rate must be from 1e-9 Hz to 1e9 Hz");
  return Rate{step, times_are_row_numbers ? one_second : 0};
}

Microseconds width_of_bins(Duration width, Axis axis, const std::optional<Rate>& rate) {
  if (width.has_unit && axis == Axis::samples && !rate) {
    throw InputError(
        "--bin-width has a unit, but the input has no times: give a number of "
        "samples, name the times with --time-column, or give --rate");
  }
  const Microseconds length =
      table::TimeFormat().from_number(width.value / (rate ? rate->step : 1)).value_or(0);
  if (length <= 0) throw InputError("--bin-width must be between a microsecond and a millennium");
  return length;
}

}  // namespace

Window::Window(const SeriesRequest& request, const table::TimeFormat& format,
               bool times_are_row_numbers, Microseconds default_width)
    : origin(format.axis == Axis::samples ? one_second : 0),
      width(default_width),
      rate(rate_of(request, format.axis, times_are_row_numbers)) {
  const auto bound = [&](std::string_view option, const std::string& text) -> Moments {
    if (!rate) return parse_bound(option, text, format, request.format.date_order);
    const auto elapsed = static_cast<double>(parse_bound(option, text, {}, {}).first);
    constexpr double beyond_any_record = 1e18;
    const Microseconds number =
        rate->zero +
        std::llround(std::clamp(elapsed / rate->step, -beyond_any_record, beyond_any_record));
    return {number, number};
  };
  if (rate) origin = rate->zero;
  if (request.bin_width) width = width_of_bins(*request.bin_width, format.axis, rate);
  if (!request.from.empty()) origin = first = bound("--from", request.from).first;
  if (!request.to.empty()) {
    last = bound("--to", request.to).second;
    if (last < first) throw InputError("--to {} is before --from {}", request.to, request.from);
    if (width > 0) last = start_of(bin_of(last) + 1) - 1;
  }
  if (!request.split.empty()) split = bound("--split", request.split).first;
}

void keep_window(Records& records, const SeriesRequest& request, const table::TimeFormat& format) {
  Block& block = records.blocks.front();
  records.window = Window(request, format, block.times.empty());
  for (std::size_t sample = block.times.size(); sample < block.values[0].size(); ++sample) {
    block.times.push_back(static_cast<Microseconds>(sample + 1) * table::one_second);
  }
  records.axis = format.axis;
  const auto is_outside = [&](Microseconds time) { return !records.window.holds(time); };
  for (std::vector<double>& values : block.values) {
    std::size_t kept = 0;
    for (std::size_t sample = 0; sample < values.size(); ++sample) {
      if (!is_outside(block.times[sample])) values[kept++] = values[sample];
    }
    values.resize(kept);
  }
  records.count_left_out(std::erase_if(block.times, is_outside), "sample",
                         "outside --from and --to");
  if (block.times.empty()) throw InputError("--from and --to leave nothing of {}", block.path);
}

}  // namespace crowdspin::inputs
