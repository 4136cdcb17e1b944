#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "inputs/series/records.hpp"

namespace crowdspin::inputs {

/// What the columns of a table are for, as the options say or the top of the file shows.
class Roles {
 public:
  Roles(table::Reader& reader, const SeriesRequest& request);

  /// The columns with no other role, in their order; those of numbers among them.
  [[nodiscard]] std::vector<std::size_t> unused() const;
  [[nodiscard]] std::vector<std::size_t> unused_numbers() const;
  /// The column of values in a long table; none in an event log.
  [[nodiscard]] std::optional<std::size_t> long_table_value() const;
  /// The column of values in a file of one channel: the first of numbers after the time.
  [[nodiscard]] std::optional<std::size_t> file_value() const;

  /// Reads the times, or refuses a table without any.
  [[nodiscard]] table::TimeColumn time_reader() const;
  /// "times in column 1 ('time'), read as dates".
  [[nodiscard]] std::string describe_times(const table::TimeFormat& format) const;

  std::optional<std::size_t> time;
  std::optional<std::size_t> clock;  ///< Times of day, beside dates.
  std::optional<std::size_t> index;  ///< Row numbers from pandas or R.
  std::optional<std::size_t> value;
  std::optional<std::size_t> segment;
  std::vector<std::size_t> channel;

 private:
  void find_time();
  [[nodiscard]] std::optional<std::size_t> find_numeric_time() const;
  [[nodiscard]] bool has_regular_channels() const;

  table::Reader& reader_;
  const SeriesRequest& request_;
};

/// Opens a table of series. It knows the header by the names that the options give, and the header
/// 0,1,2,... that pandas writes for unnamed columns.
table::Reader open_series_table(const std::string& path, const SeriesRequest& request);

/// Whether the table is one column of equally long runs of 0 and 1, such as 0110100.
bool has_digit_rows(const table::Reader& reader, const SeriesRequest& request);
/// The digits in the reader's row.
std::vector<double> digits_of_row(const table::Reader& reader);

}  // namespace crowdspin::inputs
