#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crowdspin/table/byte_stream.hpp"
#include "crowdspin/table/reader.hpp"
#include "table/splitter.hpp"

namespace crowdspin::table {

/// What the numbers of a file show about its decimal mark.
struct MarkEvidence {
  std::vector<char> proven;     ///< for each column, the first mark that a number proved
  std::vector<bool> has_whole;  ///< for each column, whether it has a number without a mark
  bool from_whole_file = false;
};

struct Reader::State {
  State(std::string file, Format stated, Hints known)
      : path(std::move(file)), format(std::move(stated)), hints(std::move(known)) {}

  /// Appends at least as much as `text` holds, so that a long row is split only a few times.
  void read_more(std::string& text);

  std::string path;
  Format format;
  Hints hints;
  std::optional<ByteStream> stream;
  bool complete = false;
  Splitter splitter{"", {}};
  Layout layout;
  std::size_t first_data_line = 1;
  std::size_t usual_width = 0;
  std::size_t likely_rows = 0;
  bool took_first_row = false;
  std::vector<char> marks;  ///< each column's decimal mark, 0 until it is needed
  std::optional<MarkEvidence> evidence;
  /// For each column of a frame, the last line that was asked for as text, and that text.
  std::vector<std::pair<std::size_t, std::string>> frame_cells;
};

}  // namespace crowdspin::table
