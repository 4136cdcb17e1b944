#include "inputs/video/cast.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "inputs/label_key.hpp"

namespace crowdspin::inputs {
namespace {

bool is_bystander(std::string_view side) {
  const std::string name = label_key(side);
  return name == "bystander" || name == "bystanders" || name == "third party" ||
         name == "third-party";
}

bool is_same_side(std::string_view a, std::string_view b) {
  return a == b || label_key(a) == label_key(b) || (is_bystander(a) && is_bystander(b));
}

/// "Ann" and "ann" may be one person or two, and a wrong guess would change the group's size.
void require_same_spelling(std::string_view name, std::string_view known, const Place& place) {
  if (name == known || table::letter_cases(name) == table::letter_cases(known)) return;
  throw InputError("{}: {} is spelled {} elsewhere: spell them alike, or further apart",
                   place.text(), quote(name), quote(known));
}

/// A name within a clip, in a form that a NameIndex takes as it stands.
std::string key_of(std::string_view name, std::size_t clip = 0) {
  return std::to_string(clip) + ' ' + table::folded(name);
}

[[noreturn]] void refuse_two_sides(std::string_view name, std::string_view side, const Place& place,
                                   std::string_view earlier_side, const Place& earlier_place) {
  throw InputError(
      "{}: {} is on two sides: {} here, and {} in {}. Keep one, or give two people two names",
      place.text(), quote(name), quote(side), quote(earlier_side), earlier_place.text());
}

}  // namespace

std::string Place::text() const { return fmt::format("{}, line {}", path, line); }

std::size_t Cast::clip_number(std::string_view name, const Place& place) {
  if (!clips_.empty() && clips_[last_clip_].name == name) return last_clip_;
  last_clip_ = clip_numbers_.add(key_of(name));
  if (last_clip_ == clips_.size()) clips_.push_back({std::string(name), {}, {}});
  require_same_spelling(name, clips_[last_clip_].name, place);
  return last_clip_;
}

std::size_t Cast::find_or_add(std::size_t clip, std::string_view name, const Place& place) {
  const std::size_t number = person_numbers_.add(key_of(name, clip));
  if (number == entries_.size()) entries_.push_back({{std::string(name), {}, {}}, clip, place});
  return number;
}

std::size_t Cast::person(std::string_view clip, std::string_view name, const Place& place) {
  const std::size_t number = find_or_add(clip_number(clip, place), name, place);
  require_same_spelling(name, entries_[number].person.name, place);
  return number;
}

void Cast::add_event(std::size_t person, const fieldstudy::Event& event) {
  entries_[person].person.events.push_back(event);
}

void Cast::assign_side(std::size_t person, std::string_view side, const Place& place) {
  Entry& entry = entries_[person];
  if (entry.side.empty()) {
    if (entry.person.name == no_subject && !is_bystander(side)) {
      throw InputError("{}: the event has a side but no subject: name who did it", place.text());
    }
    entry.side = side;
    entry.side_given = place;
    has_sides_ = true;
  } else if (!is_same_side(entry.side, side)) {
    refuse_two_sides(entry.person.name, side, place, entry.side, entry.side_given);
  }
}

void Cast::read_subjects(const std::string& path, const table::Format& format,
                         std::vector<std::string>& notes) {
  table::Reader reader(path, format, {.is_header = table::header_with({"subject", "side"})});
  const auto clip = reader.find_any({"clip", "observation id", "observation"});
  const std::size_t subject = reader.column("subject");
  const std::size_t side =
      reader.column(!reader.find("side") && reader.find("group") ? "group" : "side");
  std::vector<Listed> for_every_clip;
  std::set<std::string> absent_clips;
  has_sides_ = true;
  while (reader.next()) {
    if (reader.cell(subject).empty()) reader.reject(subject, "names nobody: fill it in");
    if (reader.lacks_name(side)) reader.reject(side, "is no side: name one, or write bystander");
    const Place place{path, reader.line()};
    if (!clip || reader.lacks_name(*clip)) {
      for_every_clip.push_back(
          {std::string(reader.cell(subject)), std::string(reader.cell(side)), place});
    } else if (const auto found = clip_numbers_.find(key_of(reader.cell(*clip)))) {
      assign_side(find_or_add(*found, reader.cell(subject), place), reader.cell(side), place);
    } else {
      absent_clips.emplace(reader.cell(*clip));
    }
  }
  assign_in_every_clip(std::move(for_every_clip));
  if (!absent_clips.empty()) {
    notes.push_back(fmt::format("{} lists clips that have no events: {}.", path,
                                list_names(std::vector(absent_clips.begin(), absent_clips.end()))));
  }
}

void Cast::assign_in_every_clip(std::vector<Listed> listed) {
  std::unordered_map<std::string, std::size_t> rows;
  for (std::size_t row = 0; row < listed.size(); ++row) {
    const Listed& first =
        listed[rows.try_emplace(table::folded(listed[row].name), row).first->second];
    if (!is_same_side(first.side, listed[row].side)) {
      refuse_two_sides(first.name, listed[row].side, listed[row].place, first.side, first.place);
    }
    if (clips_.size() == 1) find_or_add(0, first.name, first.place);
  }
  for (std::size_t person = 0; person < entries_.size(); ++person) {
    const auto row = rows.find(table::folded(entries_[person].person.name));
    if (row == rows.end()) continue;
    listed[row->second].appears = true;
    assign_side(person, listed[row->second].side, listed[row->second].place);
  }
  for (const Listed& row : listed) {
    if (listed[rows.at(table::folded(row.name))].appears || is_bystander(row.side)) continue;
    throw InputError("{}: {} has no events, so the clip is not known: give it in a column 'clip'",
                     row.place.text(), quote(row.name));
  }
}

/// Gives a person a place among the sides of their clip.
void Cast::seat(Entry& entry) {
  fieldstudy::Clip& clip = clips_[entry.clip];
  if (entry.side.empty()) {
    const auto counts = [](const fieldstudy::Event& event) {
      return event.category < fieldstudy::Category::present;
    };
    const bool is_nobody = entry.person.name == no_subject;
    if (!has_sides_ || (is_nobody && std::ranges::none_of(entry.person.events, counts))) return;
    throw InputError(
        "{}: unknown subject {} in clip {}: give them a side, or 'bystander', in the --subjects "
        "table or the column 'group'",
        entry.first_seen.text(), quote(entry.person.name), quote(clip.name));
  }
  if (is_bystander(entry.side)) return;
  const auto is_theirs = [&](const std::string& side) { return is_same_side(side, entry.side); };
  const std::size_t side = std::ranges::find_if(clip.sides, is_theirs) - clip.sides.begin();
  if (side == max_sides_in_clip) {
    throw InputError("{}: clip {} has more than {} sides, which is the limit: check the column",
                     entry.side_given.text(), quote(clip.name), max_sides_in_clip);
  }
  if (side == clip.sides.size()) clip.sides.push_back(entry.side);
  entry.person.side = side;
}

std::vector<fieldstudy::Clip> Cast::take_clips() {
  clip_numbers_ = person_numbers_ = {};
  for (; !entries_.empty(); entries_.pop_front()) {
    Entry& entry = entries_.front();
    seat(entry);
    clips_[entry.clip].people.push_back(std::move(entry.person));
  }
  return std::move(clips_);
}

}  // namespace crowdspin::inputs
