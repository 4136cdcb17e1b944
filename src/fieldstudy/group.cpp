#include "crowdspin/fieldstudy/group.hpp"

#include <fmt/format.h>

#include <cmath>
#include <unordered_map>

namespace crowdspin::fieldstudy {
namespace {

bool has_enough_fighters(int size, double max_fighters) {
  return max_fighters >= 2 && 2 * max_fighters >= size;
}

bool is_late(double lag, double burst_lag) {
  return !is_missing(lag) && whole_milliseconds(lag) > whole_milliseconds(burst_lag);
}

// Comparisons with a missing value are false, so that what was not coded contradicts nothing.
std::vector<std::string> contradictions_of(const Group& group, double burst_lag) {
  const double fighters = group.max_fighters;
  std::vector<std::string> reasons;
  if (fighters + group.defectors > group.size) {
    reasons.push_back(
        fmt::format("N_C + N_D = {} + {} exceeds n = {}", fighters, group.defectors, group.size));
  }
  if (group.burst && !is_missing(fighters) && !has_enough_fighters(group.size, fighters)) {
    reasons.push_back(fmt::format("a burst, though only {} of {} fought", fighters, group.size));
  }
  if (group.burst && is_late(group.lag, burst_lag)) {
    reasons.push_back(fmt::format("a burst, though the lag is {} s", group.lag));
  }
  if (!group.burst && is_burst(group.size, fighters, group.lag, burst_lag)) {
    reasons.push_back(fmt::format("no burst, though {} of {} fought within {} s", fighters,
                                  group.size, group.lag));
  }
  if (group.collective == 1 && fighters < 2) {
    reasons.emplace_back("collective violence, though fewer than two fought");
  }
  if (group.collective == 0 && (fighters >= 2 || group.burst)) {
    reasons.emplace_back("no collective violence, though it has a burst or several fighters");
  }
  return reasons;
}

}  // namespace

std::vector<Group> paper_groups() {
  return {
#include "paper_groups.inc"
  };
}

long long whole_milliseconds(double seconds) { return std::llround(seconds * 1000); }

bool is_burst(int size, double max_fighters, double lag, double burst_lag) {
  return has_enough_fighters(size, max_fighters) && !is_missing(lag) && !is_late(lag, burst_lag);
}

std::vector<Contradiction> find_contradictions(std::span<const Group> groups, double burst_lag) {
  std::vector<Contradiction> found;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    for (std::string& reason : contradictions_of(groups[index], burst_lag)) {
      found.push_back({index, std::move(reason)});
    }
  }
  return found;
}

std::vector<std::vector<std::size_t>> groups_by_clip(std::span<const Group> groups) {
  std::unordered_map<std::string_view, std::size_t> places;
  std::vector<std::vector<std::size_t>> clips;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const auto [place, is_new] = places.try_emplace(groups[index].clip, clips.size());
    if (is_new) clips.emplace_back();
    clips[place->second].push_back(index);
  }
  return clips;
}

}  // namespace crowdspin::fieldstudy
