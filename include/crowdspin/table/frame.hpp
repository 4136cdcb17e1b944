#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace crowdspin::table {

/// A table whose typed columns are in memory, such as a DataFrame's. It refers to its caller's
/// arrays. A Reader steps through it as through a file, with no need to guess its header, its
/// separator or its decimal mark.
struct Frame {
  static constexpr std::int64_t no_time = std::numeric_limits<std::int64_t>::min();

  /// NaN where one is missing.
  using Numbers = std::span<const double>;
  struct Dates {
    std::span<const std::int64_t> microseconds;  ///< Since 1970, or `no_time`.
    bool are_utc;
  };
  struct Texts {
    std::span<const std::int64_t> codes;  ///< Places in `labels`; any other is a missing cell.
    std::vector<std::string> labels;
  };
  using Column = std::variant<Numbers, Dates, Texts>;

  /// Refuses one of another length than those before it.
  void add(Column column);
  [[nodiscard]] std::string cell(std::size_t row, std::size_t column) const;
  [[nodiscard]] std::uint64_t checksum() const;

  std::vector<std::string> names;  ///< Of each column, or none.
  std::vector<Column> columns;
  std::size_t rows = 0;
  bool synthetic = false;
};

/// Frames that are read in place of the files of these names.
struct Frames : std::map<std::string, Frame> {};

}  // namespace crowdspin::table
