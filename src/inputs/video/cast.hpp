#pragma once

#include <deque>
#include <string>
#include <vector>

#include "crowdspin/inputs/names.hpp"
#include "crowdspin/inputs/video.hpp"
#include "crowdspin/table/reader.hpp"

namespace crowdspin::inputs {

/// A line of a file, whose name outlives it.
struct Place {
  std::string_view path;
  std::size_t line = 0;

  [[nodiscard]] std::string text() const;
};

/// BORIS's name for the subject of an event that has none.
inline constexpr std::string_view no_subject = "No focal subject";

/// The people of all clips, their events and their sides, gathered row by row.
class Cast {
 public:
  /// The number of the person with this name in this clip.
  std::size_t person(std::string_view clip, std::string_view name, const Place& place);
  void add_event(std::size_t person, const fieldstudy::Event& event);
  void assign_side(std::size_t person, std::string_view side, const Place& place);

  /// Assigns sides from a subjects table, and adds those of its people who did nothing.
  void read_subjects(const std::string& path, const table::Format& format,
                     std::vector<std::string>& notes);

  [[nodiscard]] bool has_sides() const { return has_sides_; }

  /// Once anybody has a side, everybody must.
  std::vector<fieldstudy::Clip> take_clips();

 private:
  struct Entry {
    fieldstudy::Person person;
    std::size_t clip;
    Place first_seen;
    std::string side = {};
    Place side_given = {};
  };
  struct Listed {
    std::string name;
    std::string side;
    Place place;
    bool appears = false;
  };

  std::size_t clip_number(std::string_view name, const Place& place);
  std::size_t find_or_add(std::size_t clip, std::string_view name, const Place& place);
  void assign_in_every_clip(std::vector<Listed> listed);
  void seat(Entry& entry);

  std::vector<fieldstudy::Clip> clips_;
  std::deque<Entry> entries_;
  NameIndex clip_numbers_;
  NameIndex person_numbers_;
  std::size_t last_clip_ = 0;
  bool has_sides_ = false;
};

}  // namespace crowdspin::inputs
