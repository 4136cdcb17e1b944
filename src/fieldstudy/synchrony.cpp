#include "fieldstudy/synchrony.hpp"

#include <algorithm>
#include <array>

namespace crowdspin::fieldstudy {
namespace {

// Activities 0 to 2 are approaching at each pace.
constexpr unsigned walking_away = 3;
constexpr unsigned aggression = 4;
constexpr unsigned activities = 5;

std::optional<unsigned> activity_of(const Event& event) {
  if (event.category == Category::approaching) return static_cast<unsigned>(event.pace);
  if (event.category == Category::distancing && event.pace == Pace::walk) return walking_away;
  if (event.category == Category::aggressing) return aggression;
  return std::nullopt;
}

/// A member starts or stops an activity.
struct Toggle {
  Time time;
  std::uint32_t member;
  unsigned activity;
};

std::vector<Toggle> toggles_of(const Clip& clip, std::span<const std::size_t> members,
                               Time point_duration) {
  std::vector<Toggle> toggles;
  for (std::uint32_t member = 0; member < members.size(); ++member) {
    std::array<std::vector<Interval>, activities> spells;
    for (const Event& event : clip.people[members[member]].events) {
      if (const auto activity = activity_of(event)) {
        spells[*activity].push_back(event.lasting(point_duration));
      }
    }
    for (unsigned activity = 0; activity < activities; ++activity) {
      for (const auto& [start, stop] : merged(std::move(spells[activity]))) {
        toggles.push_back({start, member, activity});
        toggles.push_back({stop, member, activity});
      }
    }
  }
  std::ranges::sort(toggles, {}, &Toggle::time);
  return toggles;
}

}  // namespace

Curve synchronous_pairs(const Clip& clip, std::span<const std::size_t> members,
                        Time point_duration) {
  // Members are counted by their set of activities, so that a change costs the same in any group.
  std::array<std::int64_t, 1U << activities> members_doing{};
  const auto partners = [&](unsigned set) {
    std::int64_t count = 0;
    for (unsigned other = 1; other < members_doing.size(); ++other) {
      count += (other & set) != 0 ? members_doing[other] : 0;
    }
    return count;
  };
  std::vector<unsigned> doing(members.size());
  std::vector<Step> changes;
  for (const auto& [time, member, activity] : toggles_of(clip, members, point_duration)) {
    const unsigned before = doing[member];
    const unsigned after = doing[member] ^= 1U << activity;
    --members_doing[before];
    const std::int64_t change = partners(after) - partners(before);
    ++members_doing[after];
    if (change != 0) changes.push_back({time, change});
  }
  return accumulate_changes(std::move(changes));
}

}  // namespace crowdspin::fieldstudy
