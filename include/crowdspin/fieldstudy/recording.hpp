#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "crowdspin/fieldstudy/intervals.hpp"

namespace crowdspin::fieldstudy {

/// The paper's kinds of behaviour. `present` and `other` count for no indicator.
enum class Category : std::uint8_t {
  violence,
  aggressing,
  approaching,
  distancing,
  falling,
  deescalating,
  blocked,
  present,
  other
};

enum class Pace : std::uint8_t { walk, energetic, run };

struct Event {
  Interval interval;        ///< A point event stops where it starts.
  std::uint32_t behaviour;  ///< Its place in `Recording::behaviours`.
  Category category = Category::other;
  Pace pace = Pace::walk;
  std::int16_t rounding = 0;  ///< Microseconds of its length that rounded times have lost.

  [[nodiscard]] bool is_point() const { return interval.start == interval.stop; }
  [[nodiscard]] Interval lasting(Time point_duration) const {
    return {interval.start, is_point() ? interval.start + point_duration : interval.stop};
  }
};

struct Person {
  std::string name;
  std::vector<Event> events;
  std::optional<std::size_t> side;  ///< Its place in `Clip::sides`; none for a bystander.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, events, side);
  }
};

struct Clip {
  std::string name;
  std::vector<std::string> sides;
  std::vector<Person> people;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, sides, people);
  }
};

/// All that was coded.
struct Recording {
  std::vector<std::string> behaviours;  ///< In the coder's words.
  std::vector<Clip> clips;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(behaviours, clips);
  }
};

/// A recording, and how its files were understood.
struct CodedVideo {
  Recording recording;
  std::vector<std::string> layouts;   ///< The kinds of export that were met.
  std::vector<std::string> unmapped;  ///< Behaviours without a category.
  std::vector<std::string> notes;
  std::size_t events = 0;
  bool has_sides = false;
  bool has_categories = false;  ///< Some behaviour is of the paper's categories.
  bool synthetic = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(recording, layouts, unmapped, notes, events, has_sides, has_categories, synthetic);
  }
};

/// What one person spent on one behaviour, overlaps counted once.
struct Budget {
  std::size_t person;
  std::uint32_t behaviour;
  std::size_t events;
  std::size_t episodes;
  Time duration;
};

std::vector<Budget> time_budgets(const Clip& clip, Time point_duration);

}  // namespace crowdspin::fieldstudy
