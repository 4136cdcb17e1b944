#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "crowdspin/table/reader.hpp"
#include "crowdspin/table/times.hpp"

namespace crowdspin::table {

/// What times count. A sample counts as one second.
enum class Axis : std::uint8_t { samples, elapsed, dates };

/// Whether a header such as "timestamp", "Date (UTC)" or "minute" names a time.
bool is_time_name(std::string_view name);

/// How the times of one column are written.
struct TimeFormat {
  enum class Form : std::uint8_t { date, clock, number, date_digits, serial_day };

  /// Judges by the header and the first cells. `seconds_per_unit` overrides both for numbers.
  static TimeFormat infer(std::string_view name, Cells examples,
                          std::optional<double> seconds_per_unit);

  /// The time that a number stands for, if it is in range.
  [[nodiscard]] std::optional<Microseconds> from_number(double value) const;
  /// "Unix milliseconds", for a summary.
  [[nodiscard]] std::string describe() const;

  Form form = Form::number;
  Axis axis = Axis::elapsed;
  double unit = 1;  ///< Seconds, for `Form::number`.
};

/// The order that a date such as 18/05/2011 proves; `detect` if it proves none.
DateOrder proven_order(std::string_view cell);

/// Reads the time of each row from one column, or from a column of dates and one of times of day.
class TimeColumn {
 public:
  TimeColumn(Reader& reader, std::size_t column, std::optional<std::size_t> clock_column,
             std::optional<double> seconds_per_unit);

  /// The time of the reader's row; nothing if its cell is missing.
  std::optional<Microseconds> read();

  [[nodiscard]] const TimeFormat& format() const { return format_; }
  [[nodiscard]] DateOrder order() const { return order_; }
  /// Whether the dates read so far name their zone.
  [[nodiscard]] bool has_zone() const { return has_zone_.value_or(false); }

 private:
  std::optional<Microseconds> read_date();
  std::optional<Microseconds> read_clock();
  void settle_order(std::string_view text);

  Reader* reader_;
  std::size_t column_;
  std::optional<std::size_t> clock_column_;
  TimeFormat format_;
  DateOrder order_;
  std::optional<bool> has_zone_;
  Microseconds last_clock_ = 0;
  std::string joined_;
};

}  // namespace crowdspin::table
