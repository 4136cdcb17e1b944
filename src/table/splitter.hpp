#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace crowdspin::table {

struct Dialect {
  char separator = ',';
  /// Between spaces, a date and the time of day after it are one cell.
  bool joins_date_and_clock = false;
  bool percent_comments = false;
};

/// Cuts text into rows of cells. It holds the text, because cells point into it.
class Splitter {
 public:
  enum class Found : std::uint8_t {
    row,
    comment,    ///< its line is the only cell
    nothing,    ///< the text has no further whole row
    bad_quote,  ///< a quote that is never closed, or closed on a later line amid a cell
  };

  Splitter(std::string text, Dialect dialect) : text_(std::move(text)), dialect_(dialect) {}

  /// Splits the next row. Unless the text is `complete`, a row that touches its end must wait.
  Found next(std::vector<std::string_view>& cells, bool complete);
  /// The line on which the row last asked for starts.
  [[nodiscard]] std::size_t line() const { return line_; }
  /// Whether a cell of the last row stood in quotes.
  [[nodiscard]] bool was_quoted(std::string_view cell) const;
  /// Drops the rows already split and returns the rest, for more text to be appended.
  std::string& unread();

 private:
  const char* split_cells(const char* position, std::vector<std::string_view>& cells);
  const char* split_quoted(const char* quote, std::vector<std::string_view>& cells);
  const char* split_plain(const char* start, std::vector<std::string_view>& cells) const;
  [[nodiscard]] const char* skip_padding(const char* position) const;
  [[nodiscard]] const char* find_cell_end(const char* position, char stop, char other) const;
  [[nodiscard]] const char* end() const { return text_.data() + text_.size(); }
  void undouble_quotes(std::string_view& cell);

  std::string text_;
  Dialect dialect_;
  std::size_t offset_ = 0;
  std::size_t line_ = 1;
  std::size_t next_line_ = 1;
  std::size_t quoted_line_ends_ = 0;
  std::vector<std::size_t> cells_with_quotes_;
  bool stray_quote_ = false;
};

}  // namespace crowdspin::table
