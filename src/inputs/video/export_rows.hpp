#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crowdspin/fieldstudy/intervals.hpp"
#include "crowdspin/table/reader.hpp"

namespace crowdspin::inputs {

/// A row holds a whole event, or one end of a state.
enum class RowKind : std::uint8_t { start, stop, whole };

struct RowTimes {
  RowKind kind;
  fieldstudy::Interval interval;  ///< A point, or one end of a state, stops where it starts.
};

/// The rows of any of the exports, which differ in their columns' names and in little else.
class ExportRows {
 public:
  ExportRows(const std::string& path, const table::Format& format);

  [[nodiscard]] const table::Reader& reader() const { return reader_; }
  [[nodiscard]] std::string_view layout_name() const;
  /// The clip that the lines above the header name, if they do.
  [[nodiscard]] std::optional<std::string> clip_in_preamble() const;

  bool next() { return reader_.next(); }
  /// Nothing if the file has no such column.
  [[nodiscard]] std::optional<std::string_view> clip() const;
  [[nodiscard]] std::string_view subject() const;
  /// Empty if the row gives none.
  [[nodiscard]] std::string_view side() const;
  [[nodiscard]] std::string_view behaviour() const;
  /// Of all columns, with bars between them.
  [[nodiscard]] std::string modifiers() const;
  [[nodiscard]] bool has_time() const;
  RowTimes times();
  /// Observer's own figure for the state that starts here; NaN if there is none.
  double stated_seconds();

 private:
  fieldstudy::Time time_in(std::size_t column);
  RowTimes whole_event(std::size_t stop_column);
  [[nodiscard]] std::string status() const;

  table::Reader reader_;
  std::size_t behaviour_;
  std::size_t time_ = 0;  ///< Or the start.
  std::optional<std::size_t> stop_, status_, clip_, subject_, side_;
  std::optional<std::size_t> duration_;
  std::vector<std::size_t> modifiers_;
  bool is_observer_ = false;
  bool needs_clock_ = false;
};

}  // namespace crowdspin::inputs
