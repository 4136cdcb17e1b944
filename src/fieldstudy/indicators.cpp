#include "crowdspin/fieldstudy/indicators.hpp"

#include <algorithm>

#include "fieldstudy/synchrony.hpp"

namespace crowdspin::fieldstudy {
namespace {

using Spells = std::vector<Interval>;

void append_spells(Spells& to, const Spells& more) {
  to.insert(to.end(), more.begin(), more.end());
}

bool lasts(Time length, double seconds) {
  return whole_milliseconds(to_seconds(length)) >= whole_milliseconds(seconds);
}

Spells spells_of(const Person& person, std::initializer_list<Category> categories,
                 const TimeLimits& limits) {
  const Time point_duration = to_time(limits.point_duration);
  Spells spells;
  std::vector<Time> blows;
  for (const Event& event : person.events) {
    if (std::ranges::find(categories, event.category) == categories.end()) continue;
    spells.push_back(event.lasting(point_duration));
    if (event.category == Category::violence && event.is_point()) {
      blows.push_back(event.interval.start);
    }
  }
  std::ranges::sort(blows);
  for (std::size_t i = 1; i < blows.size(); ++i) {
    if (!lasts(blows[i] - blows[i - 1], limits.join_gap))
      spells.push_back({blows[i - 1], blows[i]});
  }
  return merged(std::move(spells));
}

Side measure_side(const Clip& clip, std::span<const std::size_t> members,
                  const TimeLimits& limits) {
  using enum Category;
  Spells violent;
  Spells provoking;
  for (const std::size_t member : members) {
    const Person& person = clip.people[member];
    append_spells(violent, spells_of(person, {violence}, limits));
    append_spells(provoking,
                  spells_of(person, {aggressing, approaching, falling, violence}, limits));
  }
  return {static_cast<int>(members.size()), coverage(violent), coverage(provoking),
          synchronous_pairs(clip, members, to_time(limits.point_duration))};
}

/// The first peak of the first episode of collective violence, or else the first violent act.
Step peak_of_first_episode(const Curve& violence) {
  const auto is_collective = [](const Step& step) { return step.level >= 2; };
  const auto start = std::ranges::find_if(violence, is_collective);
  if (start == violence.end()) return violence.front();
  const auto stop = std::find_if_not(start, violence.end(), is_collective);
  return *std::ranges::max_element(start, stop, {}, &Step::level);
}

Defector judge_member(const Clip& clip, std::size_t member, Time moment, const TimeLimits& limits) {
  using enum Category;
  const Person& person = clip.people[member];
  const auto deescalates = [&](const Event& event) {
    return event.category == deescalating && event.interval.start < moment;
  };
  const auto holds_back = [&](const Interval& spell) {
    return spell.start < moment &&
           lasts(std::min(spell.stop, moment) - spell.start, limits.blocked_time);
  };
  return {static_cast<std::uint32_t>(member), std::ranges::any_of(person.events, deescalates),
          std::ranges::any_of(spells_of(person, {blocked, falling}, limits), holds_back),
          std::ranges::count(person.events, violence, &Event::category) == 0};
}

FocalGroup judge_group(const Clip& clip, const ClipIndicators& measured, std::size_t side,
                       std::span<const std::size_t> members, const TimeLimits& limits) {
  const Side& own = measured.sides[side];
  FocalGroup focal{{clip.sides[side], clip.name, own.size, 0, 0}, side, {}, measured.end, {}};
  Group& group = focal.group;
  if (!own.violence.empty()) {
    const Step peak = peak_of_first_episode(own.violence);
    focal.first_violence = own.violence.front().time;
    focal.judged_at = peak.time;
    group.max_fighters = static_cast<double>(peak.level);
    if (peak.level >= 2) {
      group.collective = 1;
      group.lag = to_seconds(peak.time - own.violence.front().time);
    }
  }
  group.burst = is_burst(group.size, group.max_fighters, group.lag, limits.burst_lag);
  group.turmoil = 0;
  for (const Side& other : measured.sides) {
    if (&other != &own) group.turmoil += area_before(other.provocation, focal.judged_at);
  }
  group.synchrony = area_before(own.synchrony, focal.judged_at) / (own.size * (own.size - 1.0) / 2);
  for (const std::size_t member : members) {
    const Defector judged = judge_member(clip, member, focal.judged_at, limits);
    if (!judged.reason().empty()) focal.defectors.push_back(judged);
  }
  group.defectors = static_cast<int>(focal.defectors.size());
  return focal;
}

}  // namespace

std::string Defector::reason() const {
  std::string text;
  for (const auto& [holds, words] : {std::pair{deescalated, "de-escalated"},
                                     {held_back, "blocked or down"},
                                     {never_violent, "never violent"}}) {
    if (holds) text.append(text.empty() ? "" : "; ").append(words);
  }
  return text;
}

ClipIndicators measure_clip(const Clip& clip, const TimeLimits& limits) {
  ClipIndicators measured;
  std::vector<std::vector<std::size_t>> members(clip.sides.size());
  const Time point_duration = to_time(limits.point_duration);
  Spells calming;
  bool is_first = true;
  for (std::size_t index = 0; index < clip.people.size(); ++index) {
    const Person& person = clip.people[index];
    if (const auto side = person.side) members[*side].push_back(index);
    append_spells(calming, spells_of(person, {Category::deescalating}, limits));
    for (const Event& event : person.events) {
      const auto [start, stop] = event.lasting(point_duration);
      measured.start = is_first ? start : std::min(measured.start, start);
      measured.end = is_first ? stop : std::max(measured.end, stop);
      is_first = false;
    }
  }
  measured.budgets = time_budgets(clip, point_duration);
  measured.deescalation = coverage(calming);
  for (const auto& side : members) measured.sides.push_back(measure_side(clip, side, limits));
  for (std::size_t side = 0; side < members.size(); ++side) {
    if (members[side].size() < 2) continue;
    measured.groups.push_back(judge_group(clip, measured, side, members[side], limits));
  }
  return measured;
}

}  // namespace crowdspin::fieldstudy
