#include "crowdspin/fieldstudy/recording.hpp"

#include <map>

namespace crowdspin::fieldstudy {

std::vector<Budget> time_budgets(const Clip& clip, Time point_duration) {
  std::vector<Budget> budgets;
  for (std::size_t person = 0; person < clip.people.size(); ++person) {
    std::map<std::uint32_t, std::vector<Interval>> by_behaviour;
    std::map<std::uint32_t, Time> rounding;
    for (const Event& event : clip.people[person].events) {
      if (event.category == Category::present) continue;
      by_behaviour[event.behaviour].push_back(event.lasting(point_duration));
      rounding[event.behaviour] += event.rounding;
    }
    for (auto& [behaviour, intervals] : by_behaviour) {
      Budget budget{person, behaviour, intervals.size(), 0, rounding[behaviour]};
      for (const auto& [start, stop] : merged(std::move(intervals))) {
        budget.episodes += 1;
        budget.duration += stop - start;
      }
      budgets.push_back(budget);
    }
  }
  return budgets;
}

}  // namespace crowdspin::fieldstudy
