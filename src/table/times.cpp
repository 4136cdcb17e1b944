#include "crowdspin/table/times.hpp"

#include <fmt/format.h>

#include <array>
#include <chrono>

#include "table/clocks.hpp"

namespace crowdspin::table {
namespace {

/// The parts of a date.
struct Civil {
  int year = -1;
  int month = -1;
  int day = -1;
};

/// The number, from 1, of the name that `text` starts with, in full or cut to three letters or
/// more; -1 for none.
template <std::size_t Count>
int take_name(std::string_view& text, const std::array<std::string_view, Count>& names) {
  std::string_view rest = text;
  const std::string_view word = take_while(rest, is_letter);
  for (std::size_t index = 0; index < Count && word.size() >= 3; ++index) {
    if (same_letters(word, names[index].substr(0, word.size()))) {
      text = rest;
      take_any(text, " ,.-/");
      return static_cast<int>(index) + 1;
    }
  }
  return -1;
}

int take_month(std::string_view& text) {
  static constexpr std::array<std::string_view, 12> months{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  return take_name(text, months);
}

void take_weekday(std::string_view& text) {
  static constexpr std::array<std::string_view, 7> days{
      "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};
  take_name(text, days);
}

/// Years of two digits run from 1969 to 2068, as in POSIX.
int take_year(std::string_view& text) {
  const std::string_view digits = take_digits(text);
  const int year = value_of(digits);
  if (digits.size() == 2) {
    return year + (year < 69 ? 2000 : 1900);
  }
  return digits.size() == 4 ? year : -1;
}

/// "May 18, 2011", or "May 18" where the year follows the time.
Civil take_month_first_day(std::string_view& text) {
  Civil civil{.month = take_month(text), .day = value_of(take_digits(text))};
  std::string_view rest = text;
  take_any(rest, " ,");
  const int year = take_year(rest);
  if (year >= 0 && !rest.starts_with(':')) {
    civil.year = year;
    text = rest;
  }
  return civil;
}

Civil take_day(std::string_view& text, DateOrder order) {
  if (!text.empty() && is_letter(text.front())) {
    take_weekday(text);
    if (text.empty() || !is_digit(text.front())) {
      return take_month_first_day(text);
    }
  }
  const std::string_view digits = take_digits(text);
  const int first = value_of(digits);
  if (digits.size() == 8) {
    return {first / 10000, first / 100 % 100, first % 100};
  }
  if (text.empty() || std::string_view("-/. ").find(text.front()) == std::string_view::npos) {
    return {};
  }
  const std::string_view mark = text.substr(0, 1);
  text.remove_prefix(1);
  if (!text.empty() && is_letter(text.front())) {
    const int month = take_month(text);
    const int year = take_year(text);
    return year < 0 ? Civil{} : Civil{year, month, first};
  }
  const std::string_view middle = take_digits(text);
  const int second = value_of(middle);
  if (digits.size() == 4 && text.empty() && mark == "-" && middle.size() == 2) {
    return {first, second, 1};  // a month, as in 2011-05
  }
  if (mark == " " || !take(text, mark)) {
    return {};
  }
  if (digits.size() == 4) {
    return {first, second, value_of(take_digits(text))};
  }
  const int year = take_year(text);
  if (order == DateOrder::detect && mark == ".") {
    order = DateOrder::day_first;  // no country writes the month first with dots
  }
  if (year < 0 || order == DateOrder::detect) {
    return {};
  }
  return order == DateOrder::day_first ? Civil{year, second, first} : Civil{year, first, second};
}

inline std::optional<Microseconds> midnight_of(Civil civil) {
  const auto date = std::chrono::year(civil.year) / civil.month / civil.day;
  if (civil.year < 0 || !date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count() * one_day;
}

/// A shortcut for 2011-05-18 09:05:00, with or without T and Z, which is what most programs write.
std::optional<Moment> parse_usual_date(std::string_view text) {
  constexpr std::string_view form = "0000-00-00T00:00:00";
  const bool has_zone = text.size() == form.size() + 1 && text.back() == 'Z';
  if (text.size() != form.size() && !has_zone) return std::nullopt;
  bool fits = true;
#pragma GCC unroll 19
  for (std::size_t i = 0; i < form.size(); ++i) {
    fits &= form[i] == '0' ? is_digit(text[i])
                           : text[i] == form[i] || (form[i] == 'T' && text[i] == ' ');
  }
  const auto two = [&](std::size_t i) { return 10 * (text[i] - '0') + (text[i + 1] - '0'); };
  if (!fits || two(11) > 23 || two(14) > 59 || two(17) > 59) return std::nullopt;
  const auto midnight = midnight_of({100 * two(0) + two(2), two(5), two(8)});
  if (!midnight) return std::nullopt;
  return Moment{*midnight + two(11) * one_hour + two(14) * one_minute + two(17) * one_second,
                has_zone, true};
}

std::optional<Moment> parse_any_date(std::string_view text, DateOrder order) {
  Civil civil = take_day(text, order);
  if (civil.month < 1 || civil.month > 12 || civil.day < 1 || civil.day > 31) {
    return std::nullopt;
  }
  Moment moment;
  if (!text.empty()) {
    const bool iso = take(text, "T") || take(text, "t");
    take_any(text, " ,_");
    const bool compact = iso && text.size() >= 3 && text[1] != ':' && text[2] != ':';
    const auto clock = compact ? take_compact_clock(text) : take_clock(text);
    if (!clock || *clock > one_day) {
      return std::nullopt;
    }
    moment = {.time = *clock, .has_time_of_day = true};
    if (!text.empty() && !take_zone(text, moment)) {
      return std::nullopt;
    }
  }
  if (civil.year < 0) {
    take_any(text, " ");
    civil.year = take_year(text);
  }
  const auto midnight = midnight_of(civil);
  if (!text.empty() || !midnight) return std::nullopt;
  moment.time += *midnight;
  return moment;
}

}  // namespace

std::optional<Moment> parse_date(std::string_view text, DateOrder order) {
  const std::optional<Moment> usual = parse_usual_date(text);
  return usual ? usual : parse_any_date(text, order);
}

}  // namespace crowdspin::table
