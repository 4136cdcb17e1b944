#include "crowdspin/table/time_column.hpp"

#include <fmt/format.h>

#include <cmath>
#include <vector>

namespace crowdspin::table {

DateOrder proven_order(std::string_view cell) {
  const bool day_first = parse_date(cell, DateOrder::day_first).has_value();
  if (day_first == parse_date(cell, DateOrder::month_first).has_value()) return DateOrder::detect;
  return day_first ? DateOrder::day_first : DateOrder::month_first;
}

TimeColumn::TimeColumn(Reader& reader, std::size_t column, std::optional<std::size_t> clock_column,
                       std::optional<double> seconds_per_unit)
    : reader_(&reader),
      column_(column),
      clock_column_(clock_column),
      order_(reader.format().date_order) {
  std::vector<std::string_view> examples;
  for (const Row& row : reader.layout().sample) examples.emplace_back(row[column]);
  format_ = clock_column
                ? TimeFormat{TimeFormat::Form::date, Axis::dates}
                : TimeFormat::infer(reader.layout().names[column], examples, seconds_per_unit);
}

std::optional<Microseconds> TimeColumn::read() {
  if (is_missing(reader_->cell(column_))) return std::nullopt;
  if (format_.form == TimeFormat::Form::date) return read_date();
  if (format_.form == TimeFormat::Form::clock) return read_clock();
  const auto time = format_.from_number(reader_->number(column_));
  if (!time) {
    reader_->reject(column_,
                    fmt::format("is out of range, where the other rows hold {}: correct it",
                                format_.describe()));
  }
  return time;
}

std::optional<Microseconds> TimeColumn::read_clock() {
  const auto time = parse_clock(reader_->cell(column_));
  if (!time) reader_->reject(column_, "is not a time such as 09:05:00: correct or remove the row");
  constexpr Microseconds late = one_day * 7 / 8;
  if (last_clock_ < one_day && last_clock_ - *time > late) {
    reader_->reject(column_, "may be past midnight or out of order: add dates, or sort the rows");
  }
  last_clock_ = *time;
  return time;
}

std::optional<Microseconds> TimeColumn::read_date() {
  std::string_view text = reader_->cell(column_);
  if (clock_column_) {
    if (is_missing(reader_->cell(*clock_column_))) return std::nullopt;
    text = joined_.assign(text).append(" ").append(reader_->cell(*clock_column_));
  }
  auto moment = parse_date(text, order_);
  if (!moment && order_ == DateOrder::detect && kind_of(text) == Kind::date) {
    settle_order(text);
    moment = parse_date(text, order_);
  }
  if (!moment && kind_of(text) == Kind::date) {
    reader_->reject(column_, fmt::format("is not {}-first, as this column is read: write all dates "
                                         "alike, or correct --date-order",
                                         order_ == DateOrder::day_first ? "day" : "month"));
  }
  if (!moment) {
    const bool date_is_good = clock_column_ && kind_of(reader_->cell(column_)) == Kind::date;
    reader_->reject(date_is_good ? *clock_column_ : column_,
                    "is not a time such as 2011-05-18 09:05:00 or 2011-05-18T09:05:00+02:00: "
                    "correct it, or remove the row if it holds units or totals");
  }
  if (has_zone_.value_or(moment->has_zone) != moment->has_zone) {
    reader_->reject(column_, fmt::format("has {} zone, unlike the times before it: give every time "
                                         "a zone, or none",
                                         moment->has_zone ? "a" : "no"));
  }
  has_zone_ = moment->has_zone;
  return moment->time;
}

/// Looks through the column for a day above 12.
void TimeColumn::settle_order(std::string_view text) {
  order_ = proven_order(text);
  for (const Row& row : reader_->layout().sample) {
    if (order_ == DateOrder::detect) order_ = proven_order(row[column_]);
  }
  if (order_ != DateOrder::detect) return;
  Reader all = reader_->reopen();
  while (order_ == DateOrder::detect && all.next()) order_ = proven_order(all.cell(column_));
  if (order_ == DateOrder::detect) {
    reader_->reject(column_,
                    "is ambiguous, since every date here could be day-first or month-first: give "
                    "--date-order day-first or --date-order month-first");
  }
}

}  // namespace crowdspin::table
