#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crowdspin/table/cells.hpp"
#include "crowdspin/table/format.hpp"

namespace crowdspin::table {

/// What the calling code knows about its kind of table.
struct Hints {
  /// Recognises the header. If a row near the top passes, it is the header, and all above it is
  /// preamble; if none does, the header is found as in any table.
  std::function<bool(Cells)> is_header = {};
  /// Rows may end early; their last cells are then empty.
  bool short_rows = false;
  /// Lines that start with % are comments too.
  bool percent_comments = false;
  /// The number of columns, in a format without a header that fixes it.
  std::size_t columns = 0;
};

/// Recognises a header by any one of these column names, in any letter case.
std::function<bool(Cells)> header_with(std::initializer_list<std::string_view> names);

using Row = std::vector<std::string>;

/// The top of a table, as it was understood.
struct Layout {
  char separator = ',';
  bool has_header = false;
  std::vector<std::string> names;     ///< one for each column; empty where there is none
  std::vector<Kind> kinds;            ///< the commonest kind in each column of `sample`
  std::vector<Row> sample;            ///< the first rows of data, up to a thousand
  std::vector<Row> preamble;          ///< rows above the header, without their empty last cells
  std::vector<std::string> comments;  ///< comment lines above the data, with their #
};

/// Streams the rows of a delimited text file. It finds the separator and the header, and skips
/// titles, comments and empty rows. Every fault is an InputError with the file and the line. It
/// reads the format's frames in the same way.
///
///     Reader reader(path, format);
///     const std::size_t size = reader.column("size");
///     while (reader.next()) { total += reader.number(size); }
class Reader {
 public:
  explicit Reader(std::string path, Format format = {}, Hints hints = {});
  Reader(Reader&&) noexcept;
  Reader& operator=(Reader&&) noexcept;
  ~Reader();

  [[nodiscard]] const std::string& path() const;
  [[nodiscard]] const Format& format() const;
  [[nodiscard]] const Layout& layout() const;
  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// An estimate from the top of the file, for reserving memory.
  [[nodiscard]] std::size_t likely_rows() const;

  /// The column with this name, in any letter case.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// The column with the first of these names that the header has.
  [[nodiscard]] std::optional<std::size_t> find_any(
      std::initializer_list<std::string_view> names) const;
  /// The column with this name or this number, counted from 1. A failure suggests the nearest
  /// name, and names `option` if the user asked for the column through one.
  [[nodiscard]] std::size_t column(std::string_view name_or_number,
                                   std::string_view option = "") const;
  /// "column 3 ('size')", for messages.
  [[nodiscard]] std::string describe(std::size_t column) const;

  /// Moves to the next row of data; false at the end of the file.
  bool next();
  /// The line on which the row starts, from 1.
  [[nodiscard]] std::size_t line() const;
  /// What `next` skipped just before this row, where that could be a sample without values.
  struct Skipped {
    std::size_t blank_lines = 0;
    std::size_t empty_rows = 0;  ///< rows of bare separators or empty quotes
  };
  [[nodiscard]] Skipped skipped() const { return skipped_; }
  /// A cell, unquoted and trimmed. It is valid until the next call of `next`.
  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return frame_ == nullptr ? cells_[column] : frame_cell(column);
  }
  /// A cell as a number, with the file's decimal mark; NaN if it is missing.
  double number(std::size_t column);
  /// Whether a cell that should name something is empty, or is NA or the like without quotes.
  [[nodiscard]] bool lacks_name(std::size_t column) const;

  /// "FILE, line 12", for messages.
  [[nodiscard]] std::string where() const;
  /// Throws "FILE, line 12, column 3 ('size'): 'CELL' PROBLEM".
  [[noreturn]] void reject(std::size_t column, std::string_view problem) const;

  /// A second reader at the top of the same file.
  [[nodiscard]] Reader reopen() const;
  /// Makes the first row of data the header. Call it before `next`.
  void take_first_row_as_header();

 private:
  struct State;
  void open_file();
  bool next_row();
  [[nodiscard]] std::string_view frame_cell(std::size_t column) const;
  [[nodiscard]] bool is_comment() const;
  void fit_row(std::size_t filled);
  double marked_number(std::size_t column);
  char mark_for_ambiguous(std::size_t column);

  std::unique_ptr<State> state_;
  const Frame* frame_;
  std::size_t frame_rows_read_ = 0;
  std::vector<std::string_view> cells_;
  std::size_t columns_ = 0;
  Skipped skipped_;
};

}  // namespace crowdspin::table
