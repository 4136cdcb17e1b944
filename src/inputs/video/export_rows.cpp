#include "inputs/video/export_rows.hpp"

#include <algorithm>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/table/times.hpp"
#include "inputs/label_key.hpp"
#include "inputs/video/cast.hpp"

namespace crowdspin::inputs {
namespace {

// A preamble may hold any one of these words, but no row of it has both kinds.
bool is_export_header(table::Cells cells) {
  return table::header_with({"behavior", "behaviour", "subject"})(cells) &&
         table::header_with({"start", "start (s)", "stop", "time", "event type"})(cells);
}

}  // namespace

ExportRows::ExportRows(const std::string& path, const table::Format& format)
    : reader_(path, format, {.is_header = is_export_header, .short_rows = true}),
      behaviour_(reader_.column(reader_.find("behaviour") ? "behaviour" : "behavior")),
      status_(reader_.find_any({"event type", "status", "behavior type"})),
      clip_(reader_.find_any({"clip", "observation id", "observation"})),
      subject_(reader_.find("subject")),
      is_observer_(reader_.find("event type").has_value()) {
  const auto moment = reader_.find_any({"time relative sf", "time relative hmsf", "time"});
  if (moment && status_ && !reader_.find_any({"start", "start (s)"})) {
    time_ = *moment;
    needs_clock_ = moment == reader_.find("time relative hmsf");
    duration_ = reader_.find("duration sf");
  } else if (is_observer_ && !reader_.find("start")) {
    time_ = reader_.column("Time_Relative_sf");
  } else {
    time_ = reader_.column(reader_.find("start (s)") ? "start (s)" : "start");
    stop_ = reader_.find_any({"stop", "stop (s)", "end"});
    if (!stop_) stop_ = reader_.column("stop");
  }
  // In the programs' exports, a column of that name is a variable of the whole observation.
  if (!status_ || reader_.find("clip")) side_ = reader_.find_any({"group", "side"});
  for (std::size_t column = 0; column < reader_.columns(); ++column) {
    if (table::folded(reader_.layout().names[column]).starts_with("modifier")) {
      modifiers_.push_back(column);
    }
  }
}

std::string_view ExportRows::layout_name() const {
  if (stop_) return reader_.find("behavior type") ? "BORIS aggregated events" : "plain format";
  return is_observer_ ? "Observer XT event log" : "BORIS tabular events";
}

std::optional<std::string> ExportRows::clip_in_preamble() const {
  for (const table::Row& row : reader_.layout().preamble) {
    if (row.size() == 2 &&
        table::is_one_of(row[0], {"observation id", "observation name", "observation"}))
      return row[1];
  }
  return std::nullopt;
}

std::optional<std::string_view> ExportRows::clip() const {
  if (!clip_) return std::nullopt;
  if (reader_.lacks_name(*clip_)) reader_.reject(*clip_, "names no clip: fill it in on every row");
  return reader_.cell(*clip_);
}

std::string_view ExportRows::subject() const {
  return subject_ && !reader_.lacks_name(*subject_) ? reader_.cell(*subject_) : no_subject;
}

std::string_view ExportRows::side() const {
  return side_ && !reader_.lacks_name(*side_) ? reader_.cell(*side_) : "";
}

std::string_view ExportRows::behaviour() const {
  if (reader_.lacks_name(behaviour_)) {
    reader_.reject(behaviour_, "names no behaviour: fill it in, or remove the row");
  }
  return reader_.cell(behaviour_);
}

std::string ExportRows::modifiers() const {
  std::string joined;
  for (const std::size_t column : modifiers_) {
    if (reader_.lacks_name(column)) continue;
    joined.append(joined.empty() ? "" : "|").append(reader_.cell(column));
  }
  return joined;
}

bool ExportRows::has_time() const { return !table::is_missing(reader_.cell(time_)); }

fieldstudy::Time ExportRows::time_in(std::size_t column) {
  const std::string_view cell = reader_.cell(column);
  if (table::is_missing(cell)) reader_.reject(column, "is no time: give seconds or HH:MM:SS.fff");
  const auto colons = std::ranges::count(cell, ':');
  if (colons == 0 && needs_clock_) {
    reader_.reject(column, "is not HH:MM:SS.fff: export the column Time_Relative_sf too");
  }
  double seconds = 0;
  if (colons == 0) {
    seconds = reader_.number(column);
  } else if (colons == 1 && cell.find_first_of(".,") == std::string_view::npos) {
    reader_.reject(column, "could be minutes or hours: write HH:MM:SS, or seconds");
  } else if (const auto clock = table::parse_clock(cell)) {
    seconds = fieldstudy::to_seconds(*clock);
  } else {
    reader_.reject(column, "is no time: give seconds or HH:MM:SS.fff");
  }
  if (std::abs(seconds) > max_video_seconds) {
    reader_.reject(column, fmt::format("is beyond the limit of {:g} s: count from the clip's start",
                                       max_video_seconds));
  }
  return fieldstudy::to_time(seconds);
}

double ExportRows::stated_seconds() { return duration_ ? reader_.number(*duration_) : missing; }

std::string ExportRows::status() const {
  const std::string word = status_ ? label_key(reader_.cell(*status_)) : "";
  return word.starts_with("state ") ? word.substr(6) : word;
}

RowTimes ExportRows::whole_event(std::size_t stop_column) {
  const fieldstudy::Time start = time_in(time_);
  if (table::is_missing(reader_.cell(stop_column))) {
    if (status() == "state") reader_.reject(stop_column, "leaves a START without a STOP: add one");
    return {RowKind::whole, {start, start}};
  }
  const fieldstudy::Time stop = time_in(stop_column);
  if (stop < start) {
    reader_.reject(stop_column, fmt::format("is a stop before its start at {} s: correct one",
                                            fieldstudy::to_seconds(start)));
  }
  return {RowKind::whole, {start, stop}};
}

RowTimes ExportRows::times() {
  if (stop_) return whole_event(*stop_);
  const fieldstudy::Time time = time_in(time_);
  const std::string word = status();
  if (word == "start") return {RowKind::start, {time, time}};
  if (word == "stop") return {RowKind::stop, {time, time}};
  if (word != "point") reader_.reject(status_.value_or(time_), "is not START, STOP or POINT");
  return {RowKind::whole, {time, time}};
}

}  // namespace crowdspin::inputs
