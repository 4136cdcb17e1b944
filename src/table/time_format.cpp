#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "crowdspin/core/duration.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/table/time_column.hpp"
#include "table/ascii.hpp"

namespace crowdspin::table {
namespace {

constexpr double seconds_in_day = 86'400;
constexpr double serial_day_of_1970 = 25'569;
constexpr double earliest_unix_seconds = 1e8;  // March 1973

/// The words of a header: "Time (ms)" and "time.ms" give time and ms.
std::vector<std::string> words_of(std::string_view name) {
  std::string text = folded(name);
  std::ranges::replace_if(
      text, [](char byte) { return std::string_view("()[]./-").find(byte) != std::string::npos; },
      ' ');
  std::vector<std::string> words;
  for (const std::string_view word : split(text, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

/// The seconds in the unit that a word names; 0 for words that count samples.
std::optional<double> unit_named(std::string_view word) {
  struct Unit {
    std::string_view name;
    double seconds;
  };
  static constexpr std::array<Unit, 22> units{
      {{"ms", 1e-3},    {"msec", 1e-3},    {"millisecond", 1e-3}, {"s", 1},
       {"sec", 1},      {"second", 1},     {"min", 60},           {"minute", 60},
       {"h", 3600},     {"hr", 3600},      {"hour", 3600},        {"d", 86'400},
       {"day", 86'400}, {"week", 604'800}, {"month", 2'629'800},  {"year", 31'557'600},
       {"sample", 0},   {"index", 0},      {"frame", 0},          {"step", 0},
       {"bin", 0},      {"timestep", 0}}};
  for (const Unit& unit : units) {
    if (word == unit.name || (unit.name.size() > 1 && word == std::string(unit.name) + "s")) {
      return unit.seconds;
    }
  }
  return std::nullopt;
}

/// 20110518, 2011051809, 201105180905 or 20110518090500.
std::optional<Moment> date_in_digits(double value) {
  std::string digits = fmt::format("{:.0f}", value);
  if (value != std::floor(value) || digits.size() < 8 || digits.size() % 2 != 0) return {};
  digits.resize(std::max<std::size_t>(digits.size(), 14), '0');
  return parse_date(digits.insert(8, 1, 'T'));
}

bool is_likely_date_in_digits(std::string_view cell) {
  const auto value = number_in(cell);
  return (cell.starts_with("19") || cell.starts_with("20")) && value && date_in_digits(*value);
}

/// A spreadsheet counts days from 1900. Its times of day show as long fractions that come to whole
/// seconds.
bool are_serial_days(const std::vector<std::string_view>& cells, bool is_named_date) {
  bool has_long_fraction = false;
  for (const std::string_view cell : cells) {
    const double days = likely_number(cell).value_or(0);
    const std::size_t decimals =
        cell.size() - std::min(cell.find_first_of(".,"), cell.size() - 1) - 1;
    const double rounding = seconds_in_day * std::pow(10.0, -static_cast<double>(decimals));
    if (days < serial_day_of_1970 || days > 3 * serial_day_of_1970 ||
        std::abs(std::remainder(days * seconds_in_day, 1.0)) > rounding + 1e-3) {
      return false;
    }
    has_long_fraction = has_long_fraction || decimals > 6;
  }
  return has_long_fraction || (is_named_date && !cells.empty());
}

double typical_magnitude(const std::vector<std::string_view>& cells) {
  std::vector<double> values;
  values.reserve(cells.size());
  for (const std::string_view cell : cells) {
    values.push_back(std::abs(likely_number(cell).value_or(0)));
  }
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() / 2];
}

TimeFormat format_of_numbers(std::string_view name, const std::vector<std::string_view>& cells,
                             std::optional<double> unit) {
  using Form = TimeFormat::Form;
  const double magnitude = typical_magnitude(cells);
  if (!unit) {
    const std::vector<std::string> words = words_of(name);
    if (!cells.empty() && std::ranges::all_of(cells, is_likely_date_in_digits))
      return {Form::date_digits, Axis::dates};
    if (are_serial_days(cells, !words.empty() && words.front().starts_with("dat"))) {
      return {Form::serial_day, Axis::dates};
    }
    unit = words.empty() ? std::nullopt : unit_named(words.back());
    if (magnitude >= earliest_unix_seconds && unit != 1e-3) {
      unit = magnitude < 1e11 ? 1 : magnitude < 1e14 ? 1e-3 : magnitude < 1e17 ? 1e-6 : 1e-9;
    }
  }
  if (unit == 0.0) return {Form::number, Axis::samples};
  const bool is_unix =
      unit.value_or(1) <= 1 && magnitude * unit.value_or(1) >= earliest_unix_seconds;
  return {Form::number, is_unix ? Axis::dates : Axis::elapsed, unit.value_or(1)};
}

}  // namespace

bool is_time_name(std::string_view name) {
  static constexpr std::array<std::string_view, 22> starts{
      "time",     "t",     "timestamp", "ts",      "date", "datetime", "epoch", "unix",
      "unixtime", "utc",   "elapsed",   "created", "zeit", "datum",    "tijd",  "temps",
      "tiempo",   "fecha", "tempo",     "время",   "时间", "時間"};
  static constexpr std::array<std::string_view, 11> qualifiers{
      "at", "in", "utc", "local", "stamp", "time", "timestamp", "unix", "epoch", "point", "number"};
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) return false;
  const std::string& first = words.front();
  // Alone, "h", "min" and "steps" are as likely to name a channel.
  const bool is_unit = first.size() > 2 && first != "min" && first != "steps" && unit_named(first);
  return (is_unit || std::ranges::find(starts, first) != starts.end()) &&
         std::all_of(words.begin() + 1, words.end(), [](const std::string& word) {
           return unit_named(word) || std::ranges::find(qualifiers, word) != qualifiers.end();
         });
}

TimeFormat TimeFormat::infer(std::string_view name, Cells examples,
                             std::optional<double> seconds_per_unit) {
  std::vector<std::string_view> numbers;
  std::size_t dates = 0;
  std::size_t clocks = 0;
  for (const std::string_view cell : examples) {
    const Kind kind = kind_of(cell);
    if (kind == Kind::number) numbers.push_back(cell);
    dates += kind == Kind::date || kind == Kind::text ? 1 : 0;
    clocks += kind == Kind::clock ? 1 : 0;
  }
  if (dates > std::max(clocks, numbers.size())) return {Form::date, Axis::dates};
  if (clocks > numbers.size()) return {Form::clock, Axis::elapsed};
  return format_of_numbers(name, numbers, seconds_per_unit);
}

std::optional<Microseconds> TimeFormat::from_number(double value) const {
  if (form == Form::date_digits) {
    const auto date = date_in_digits(value);
    return date ? std::optional(date->time) : std::nullopt;
  }
  constexpr double most_seconds = 2.5e11;  // the year 9892
  const double seconds = form == Form::serial_day
                             ? std::round((value - serial_day_of_1970) * seconds_in_day)
                             : value * unit;
  if (!(std::abs(seconds) < most_seconds)) return std::nullopt;
  // Whole seconds apart, so that no digit of a long time is lost in the product.
  const auto whole = static_cast<Microseconds>(seconds);
  if (static_cast<double>(whole) == seconds) return whole * one_second;
  const double rest = (seconds - static_cast<double>(whole)) * 1e6;
  return whole * one_second + static_cast<Microseconds>(rest + (rest < 0 ? -0.5 : 0.5));
}

std::string TimeFormat::describe() const {
  if (form == Form::serial_day) return "a spreadsheet's day numbers";
  if (form == Form::clock) return "hours, minutes and seconds";
  if (form != Form::number) return "dates";
  if (axis == Axis::samples) return "sample numbers";
  const std::string units = unit == 1      ? "seconds"
                            : unit == 1e-3 ? "milliseconds"
                                           : "units of " + describe_seconds(unit);
  return axis == Axis::dates ? "Unix time in " + units : units;
}

}  // namespace crowdspin::table
