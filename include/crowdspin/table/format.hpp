#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace crowdspin::table {

inline constexpr std::size_t max_cell_bytes = std::size_t{1} << 20U;
inline constexpr std::size_t max_row_bytes = std::size_t{1} << 26U;
inline constexpr std::size_t max_columns = 2'000'000;

enum class Header : std::uint8_t { detect, present, absent };
enum class DateOrder : std::uint8_t { detect, day_first, month_first };

/// The separator of files with one cell on each line.
inline constexpr char whole_lines = '\n';

struct Frame;
struct Frames;

/// What a user can state about a file. The defaults leave everything but the encoding to the file.
struct Format {
  std::string encoding = {};       ///< --encoding; empty for UTF-8
  char separator = 0;              ///< --separator; ' ' stands for any run of spaces and tabs
  char decimal = 0;                ///< --decimal: '.' or ','
  Header header = Header::detect;  ///< --header
  DateOrder date_order = DateOrder::detect;  ///< --date-order
  const Frames* frames = nullptr;

  /// The frame that stands for `path`, or null.
  [[nodiscard]] const Frame* frame(const std::string& path) const;
};

}  // namespace crowdspin::table
