#include "crowdspin/inputs/video.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <tuple>
#include <unordered_map>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "inputs/synthetic_mark.hpp"
#include "inputs/video/cast.hpp"
#include "inputs/video/ethogram.hpp"
#include "inputs/video/export_rows.hpp"

namespace crowdspin::inputs {
namespace {

/// One end of a state. `code` stands for a behaviour with its modifiers.
struct StateEnd {
  std::uint32_t person;
  std::uint32_t code;
  fieldstudy::Time time;
  RowKind kind;
  std::size_t line;
  double stated_seconds;

  [[nodiscard]] auto state() const { return std::pair(person, code); }
  [[nodiscard]] auto order() const { return std::tuple(person, code, time, kind, line); }
};

/// Observer gives times to six digits, so a state's own duration is finer than their difference.
std::int16_t rounding_of(const StateEnd& start, const StateEnd& stop) {
  const double excess = start.stated_seconds - fieldstudy::to_seconds(stop.time - start.time);
  return static_cast<std::int16_t>(std::abs(excess) <= 0.01 ? fieldstudy::to_time(excess) : 0);
}

class VideoReader {
 public:
  explicit VideoReader(const VideoFiles& files) : ethogram_(files.ethogram, files.tables_format) {
    for (const std::string& path : files.exports) read_export(path, files.export_format);
    if (!files.subjects.empty()) {
      cast_.read_subjects(files.subjects, files.tables_format, video_.notes);
    }
  }

  CodedVideo take() {
    video_.has_sides = cast_.has_sides();
    video_.recording.clips = cast_.take_clips();
    return std::move(video_);
  }

 private:
  void read_export(const std::string& path, const table::Format& format) {
    ExportRows rows(path, format);
    const std::string own_clip = rows.clip_in_preamble().value_or(clip_named_after(path));
    std::vector<StateEnd> ends;
    bool is_empty = true;
    for (; rows.next(); is_empty = false) {
      const Place place{path, rows.reader().line()};
      const auto person = static_cast<std::uint32_t>(
          cast_.person(rows.clip().value_or(own_clip), rows.subject(), place));
      if (!rows.side().empty()) cast_.assign_side(person, rows.side(), place);
      const std::uint32_t code = code_of(rows);
      if (codes_[code].category == fieldstudy::Category::present && !rows.has_time()) continue;
      const auto [kind, interval] = rows.times();
      if (kind == RowKind::whole) {
        add_event(person, code, interval);
      } else {
        ends.push_back({person, code, interval.start, kind, place.line, rows.stated_seconds()});
      }
    }
    if (is_empty) video_.notes.push_back(fmt::format("{} holds no events.", path));
    pair_up(ends, path);
    if (std::ranges::count(video_.layouts, rows.layout_name()) == 0) {
      video_.layouts.emplace_back(rows.layout_name());
    }
    video_.synthetic = video_.synthetic || is_marked_synthetic(rows.reader().layout());
  }

  std::string clip_named_after(const std::string& path) {
    const std::string stem = std::filesystem::path(path).stem();
    return file_stems_.insert(stem).second ? stem : path;
  }

  /// All spellings of a behaviour and its modifiers get one code, so that their ends pair up.
  std::uint32_t code_of(const ExportRows& rows) {
    const std::string modifiers = rows.modifiers();
    const std::string name(rows.behaviour());
    const auto [spelling, is_new] = code_of_spelling_.try_emplace(name + '\0' + modifiers);
    if (!is_new) return spelling->second;
    const auto [entry, is_new_code] = code_numbers_.try_emplace(
        table::folded(name) + '\0' + table::folded(modifiers), codes_.size());
    if (is_new_code) add_code(name, modifiers, rows.reader().where());
    return spelling->second = entry->second;
  }

  void add_code(const std::string& name, const std::string& modifiers, const std::string& where) {
    auto& behaviours = video_.recording.behaviours;
    const auto [behaviour, is_new_behaviour] =
        behaviour_numbers_.try_emplace(table::folded(name), behaviours.size());
    if (is_new_behaviour) behaviours.push_back(name);
    fieldstudy::Event& code = codes_.emplace_back(fieldstudy::Event{{}, behaviour->second});
    if (const auto meaning = ethogram_.meaning_of(name, modifiers, where)) {
      code.category = meaning->category;
      code.pace = meaning->pace;
      video_.has_categories |= code.category < fieldstudy::Category::present;
    } else if (unmapped_.insert(code.behaviour).second) {
      video_.unmapped.push_back(modifiers.empty() ? name : fmt::format("{} ({})", name, modifiers));
    }
  }

  void add_event(std::size_t person, std::uint32_t code, fieldstudy::Interval interval,
                 std::int16_t rounding = 0) {
    fieldstudy::Event event = codes_[code];
    event.interval = interval;
    event.rounding = rounding;
    cast_.add_event(person, event);
    ++video_.events;
  }

  /// Rows may come in any order. A state may stop and start again at one moment, or start and stop.
  void pair_up(std::vector<StateEnd>& ends, const std::string& path) {
    std::ranges::sort(ends, {}, &StateEnd::order);
    for (auto start = ends.begin(); start != ends.end(); start += 2) {
      if (start->kind == RowKind::stop) refuse(*start, path);
      const auto next = start + 1;
      const auto is_elsewhere = [&](const StateEnd& end) {
        return end.state() != start->state() || end.time != next->time;
      };
      const auto stop = std::partition_point(next, ends.end(), [&](const StateEnd& end) {
        return !is_elsewhere(end) && end.kind == RowKind::start;
      });
      if (stop == ends.end() || is_elsewhere(*stop)) refuse(*start, path);
      std::iter_swap(next, stop);
      add_event(start->person, start->code, {start->time, next->time}, rounding_of(*start, *next));
    }
  }

  [[noreturn]] void refuse(const StateEnd& end, const std::string& path) const {
    throw InputError("{}, line {}: the {} of {} at {} s has no {}", path, end.line,
                     end.kind == RowKind::start ? "START" : "STOP",
                     quote(video_.recording.behaviours[codes_[end.code].behaviour]),
                     fieldstudy::to_seconds(end.time),
                     end.kind == RowKind::start
                         ? "STOP: add one, with the same subject and modifiers"
                         : "START before it: add one, or correct a stop before its start");
  }

  Ethogram ethogram_;
  Cast cast_;
  CodedVideo video_;
  std::vector<fieldstudy::Event> codes_;  ///< Events without their times.
  std::unordered_map<std::string, std::uint32_t> code_of_spelling_;
  std::unordered_map<std::string, std::uint32_t> code_numbers_;
  std::unordered_map<std::string, std::uint32_t> behaviour_numbers_;
  std::set<std::uint32_t> unmapped_;
  std::set<std::string> file_stems_;
};

}  // namespace

CodedVideo read_coded_video(const VideoFiles& files) {
  CodedVideo video = VideoReader(files).take();
  if (video.recording.clips.empty()) {
    throw InputError("{}: there are no events under the header", list_names(files.exports));
  }
  return video;
}

}  // namespace crowdspin::inputs
