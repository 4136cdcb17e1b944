#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "crowdspin/table/reader.hpp"
#include "table/splitter.hpp"

namespace crowdspin::table {

struct SampleRow {
  std::vector<std::string_view> cells;
  std::size_t line = 0;
  std::size_t filled = 0;
  bool after_empty_row = false;
};

/// The width of a row without its empty last cells.
inline std::size_t filled_width(Cells cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

/// The top of a file, split in one dialect.
struct Sample {
  Sample(const std::string& text, bool complete, Dialect how);

  Dialect dialect;
  std::vector<SampleRow> rows;      ///< without empty rows and comments
  std::vector<SampleRow> comments;  ///< each line as one cell
  std::size_t width = 0;            ///< the commonest width of the rows
  std::size_t rows_of_width = 0;
  bool ends_at_bad_quote = false;
  std::unique_ptr<Splitter> splitter;  ///< holds the text of the cells

  /// The later half of the rows, which is past any preamble.
  [[nodiscard]] std::span<const SampleRow> body() const {
    return std::span(rows).subspan(rows.size() / 2);
  }
};

/// The commonest kind of each column, missing cells aside.
std::vector<Kind> commonest_kinds(std::span<const SampleRow> rows, std::size_t width);

/// Whether a line that starts with # and a word is a comment rather than a row that starts with a
/// hashtag.
bool is_tagged_comment(Cells cells, std::size_t width);

/// Splits the top of a file in the dialect that suits it.
Sample find_dialect(const std::string& path, const std::string& text, bool complete,
                    const Format& format, const Hints& hints);

struct Top {
  Layout layout;
  std::size_t first_data_line = 1;
};

/// Tells titles, header and data apart.
Top find_header(const Sample& sample, const Format& format, const Hints& hints);

Layout layout_of(const Frame& frame);

}  // namespace crowdspin::table
