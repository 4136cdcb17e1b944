#include "crowdspin/table/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/interruption.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/table/frame.hpp"
#include "table/ascii.hpp"
#include "table/reader_state.hpp"
#include "table/sample.hpp"

namespace crowdspin::table {
namespace {

bool has_few_lines(const std::string& text) {
  constexpr std::ptrdiff_t enough = 8;
  return std::ranges::count(text, '\n') < enough && std::ranges::count(text, '\r') < 2 * enough;
}

[[noreturn]] void refuse_open_quote(const std::string& where) {
  throw InputError("{}: a cell opens a quote (\") and does not close it: close or remove it",
                   where);
}

[[noreturn]] void refuse_long_row(const std::string& where) {
  throw InputError("{}: a row is longer than the limit of {} bytes: look for a stray quote", where,
                   with_commas(max_row_bytes));
}

bool is_spreadsheet_error(std::string_view cell) {
  static constexpr std::array<std::string_view, 6> errors{"#DIV/0!", "#NAME?", "#NULL!",
                                                          "#NUM!",   "#REF!",  "#VALUE!"};
  return cell.starts_with('#') && std::ranges::find(errors, cell) != errors.end();
}

bool has_long_cell(Cells cells) {
  const auto row_bytes = static_cast<std::size_t>(cells.back().data() - cells.front().data());
  return row_bytes + cells.back().size() > max_cell_bytes &&
         std::ranges::max(cells, {}, &std::string_view::size).size() > max_cell_bytes;
}

std::string_view separator_name(char separator) {
  switch (separator) {
    case ',':
      return "commas";
    case ';':
      return "semicolons";
    case '\t':
      return "tabs";
    case '|':
      return "bars";
    default:
      return "spaces";
  }
}

}  // namespace

void Reader::State::read_more(std::string& text) {
  const std::size_t wanted = std::min(2 * text.size(), max_row_bytes);
  check_interruption();
  do {
    complete = !stream->append_to(text);
  } while (!complete && text.size() < wanted);
}

Reader::Reader(std::string path, Format format, Hints hints)
    : state_(std::make_unique<State>(std::move(path), std::move(format), std::move(hints))),
      frame_(state_->format.frame(state_->path)) {
  State& state = *state_;
  if (frame_ == nullptr) {
    open_file();
  } else {
    state.layout = layout_of(*frame_);
    state.format.header = state.layout.has_header ? Header::present : Header::absent;
    state.likely_rows = frame_->rows;
    state.frame_cells.resize(frame_->columns.size());
  }
  columns_ = state.layout.names.size();
  state.marks.assign(columns_, state.format.decimal);
  if (columns_ == 0) {
    throw InputError("{} holds no table: it is empty, or has only comments", state.path);
  }
}

void Reader::open_file() {
  State& state = *state_;
  state.stream.emplace(state.path, state.format.encoding);
  std::string text;
  state.read_more(text);
  do {
    state.read_more(text);
  } while (!state.complete && text.size() < max_row_bytes && has_few_lines(text));

  const Sample sample = find_dialect(state.path, text, state.complete, state.format, state.hints);
  // These faults cut the sample short, which would mislead all that is judged by it.
  const std::string stop = fmt::format("{}, line {}", state.path, sample.splitter->line());
  if (sample.ends_at_bad_quote) refuse_open_quote(stop);
  if (!state.complete && text.size() >= max_row_bytes && sample.rows.size() < 2)
    refuse_long_row(stop);
  if (sample.width > max_columns) {
    throw InputError("{} has more than {} columns, which is the limit: write it transposed",
                     state.path, max_columns);
  }
  Top top = find_header(sample, state.format, state.hints);
  state.layout = std::move(top.layout);
  state.first_data_line = top.first_data_line;
  state.likely_rows = state.stream->likely_lines();
  state.usual_width = sample.width;
  state.splitter = Splitter(std::move(text), sample.dialect);
}

Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;
Reader::~Reader() = default;

const std::string& Reader::path() const { return state_->path; }
const Format& Reader::format() const { return state_->format; }
const Layout& Reader::layout() const { return state_->layout; }
std::size_t Reader::line() const {
  return frame_ == nullptr ? state_->splitter.line() : frame_rows_read_;
}
std::size_t Reader::likely_rows() const { return state_->likely_rows; }
std::string Reader::where() const { return fmt::format("{}, line {}", path(), line()); }

std::string_view Reader::frame_cell(std::size_t column) const {
  auto& [row, text] = state_->frame_cells[column];
  if (std::exchange(row, frame_rows_read_) != frame_rows_read_) {
    text = frame_->cell(frame_rows_read_ - 1, column);
  }
  return text;
}

bool Reader::next() {
  if (frame_ != nullptr) {
    if (frame_rows_read_ % 4096 == 0) check_interruption();
    if (frame_rows_read_ == frame_->rows) return false;
    ++frame_rows_read_;
    return true;
  }
  skipped_ = {};
  while (next_row()) {
    const std::size_t filled = filled_width(cells_);
    if (line() < state_->first_data_line || (cells_[0].starts_with('#') && is_comment())) continue;
    if (filled == 0) {
      const bool blank = cells_.size() == 1 && !state_->splitter.was_quoted(cells_[0]);
      ++(blank ? skipped_.blank_lines : skipped_.empty_rows);
      continue;
    }
    if (has_long_cell(cells_)) {
      throw InputError("{}: a cell is longer than the limit of {} bytes: look for a stray quote",
                       where(), max_cell_bytes);
    }
    if (filled > columns_ || cells_.size() < columns_) {
      fit_row(filled);
    }
    return true;
  }
  return false;
}

bool Reader::next_row() {
  State& state = *state_;
  for (;;) {
    const Splitter::Found found = state.splitter.next(cells_, state.complete);
    if (found == Splitter::Found::row) {
      return true;
    }
    if (found == Splitter::Found::bad_quote) refuse_open_quote(where());
    if (found == Splitter::Found::nothing) {
      if (state.complete) {
        return false;
      }
      std::string& text = state.splitter.unread();
      if (text.size() >= max_row_bytes) refuse_long_row(where());
      state.read_more(text);
    }
  }
}

/// A line that starts with # is data only where names such as hashtags can stand first.
bool Reader::is_comment() const {
  const std::string_view first = cells_[0];
  if (state_->splitter.was_quoted(first) || is_missing(first) || is_spreadsheet_error(first))
    return false;
  return layout().kinds[0] != Kind::text || is_tagged_comment(cells_, state_->usual_width);
}

void Reader::fit_row(std::size_t filled) {
  if (filled <= columns_ && state_->hints.short_rows) {
    cells_.resize(columns_);
    return;
  }
  const bool too_long = filled > columns_;
  throw InputError(
      "{}: ragged row: it has {} cells between {}, where {} {}: {}", where(),
      too_long ? filled : cells_.size(), separator_name(layout().separator),
      layout().has_header ? "the header has" : "other rows have", columns_,
      too_long ? "put quotes around cells that contain the separator, or remove the extra cells"
               : "complete the row, with NA for missing values, or start a remark with '# '");
}

bool Reader::lacks_name(std::size_t column) const {
  const std::string_view name = cell(column);
  if (frame_ != nullptr) return name.empty();
  if (name.empty() || is_spreadsheet_error(name)) return true;
  // Nan and Na are people's names.
  static constexpr std::array<std::string_view, 10> words{"-",    "NA",  "N/A", "n/a",  "#N/A",
                                                          "<NA>", "NaN", "nan", "null", "NULL"};
  return name.size() <= 4 && !is_digit(name[0]) && std::ranges::find(words, name) != words.end() &&
         !state_->splitter.was_quoted(name);
}

void Reader::reject(std::size_t column, std::string_view problem) const {
  throw InputError("{}, {}: {} {}", where(), describe(column), quote(cell(column)), problem);
}

Reader Reader::reopen() const {
  Reader reader(path(), format(), state_->hints);
  if (state_->took_first_row) {
    reader.take_first_row_as_header();
  }
  return reader;
}

void Reader::take_first_row_as_header() {
  Layout& layout = state_->layout;
  if (layout.sample.empty() || !next()) {
    return;
  }
  layout.names = layout.sample.front();
  layout.sample.erase(layout.sample.begin());
  layout.has_header = true;
  state_->took_first_row = true;
}

}  // namespace crowdspin::table
