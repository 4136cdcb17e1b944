#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "inputs/series/clues.hpp"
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
  std::optional<std::size_t> condition;
  std::vector<std::size_t> channel;

 private:
  void find_time();
  [[nodiscard]] std::optional<std::size_t> find_numeric_time() const;
  enum class Spacing : std::uint8_t { uneven, on_a_grid, even };
  [[nodiscard]] Spacing spacing_within_channels() const;

  table::Reader& reader_;
  const SeriesRequest& request_;
};

}  // namespace crowdspin::inputs
