#include "studies/trace/plan.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::studies {
namespace {

using cooperation::ObservedTurmoil;
using cooperation::TracePlan;
using cooperation::TurmoilChange;

cooperation::Ramp ramp_through(const std::vector<double>& temperatures, std::uint64_t steps) {
  const cooperation::Ramp grid{temperatures.front(), temperatures.back(), temperatures.size()};
  for (std::size_t t = 0; t < temperatures.size(); ++t) {
    if (std::abs(grid.at(t) - temperatures[t]) > 1e-6 * temperatures[t]) {
      throw InputError("--temperatures: a ramp is straight. Give one temperature, or FIRST,LAST.");
    }
  }
  return {grid.first, grid.last, steps};
}

double steps_in_unit_of_time(const ObservedTurmoil& observed, std::uint64_t steps) {
  return observed.in_steps ? 1 : static_cast<double>(steps) / (observed.end() - observed.times[0]);
}

/// `range` is empty, or has the temperatures at no turmoil and at full turmoil.
std::vector<TurmoilChange> turmoil_changes(const ObservedTurmoil& observed,
                                           const std::vector<double>& range, std::uint64_t steps) {
  if (!range.empty() && range.size() != 2) {
    throw InputError(
        "--temperatures: with --turmoil give LOW,HIGH, the T at its level 0 and at its top.");
  }
  const double top = std::max(std::ranges::max(observed.levels), 1.0);
  const double pace = steps_in_unit_of_time(observed, steps);
  std::vector<TurmoilChange> changes;
  for (std::size_t row = 0; row < observed.times.size(); ++row) {
    const double done = std::round((observed.times[row] - observed.times[0]) * pace);
    if (done >= static_cast<double>(steps)) break;
    // A level that lasts for less than a step is passed over.
    if (!changes.empty() && static_cast<double>(changes.back().done) == done) changes.pop_back();
    const double level = observed.levels[row];
    changes.push_back({static_cast<std::uint64_t>(done),
                       range.empty() ? level : std::lerp(range[0], range[1], level / top)});
  }
  return changes;
}

}  // namespace

TracePlan plan_trace(const Population& population, const TraceSettings& settings) {
  const std::size_t nodes = population.network->nodes();
  const auto& observed = population.turmoil;
  std::uint64_t steps = settings.runs.steps_for(nodes);
  if (observed && observed->in_steps) {
    steps = settings.runs.steps.value_or(std::llround(observed->end() - observed->times[0]));
  }
  constexpr std::size_t most_ranked_nodes = 10'000;
  TracePlan plan{.ramp = {},
                 .points = std::min(settings.points, steps),
                 .goal_share = settings.burst_share,
                 .join_order = settings.method == Method::metropolis &&
                               settings.per_node.value_or(nodes <= most_ranked_nodes)};
  if (!observed) {
    plan.ramp = ramp_through(settings.temperatures, steps);
    return plan;
  }
  plan.changes = turmoil_changes(*observed, settings.temperatures, steps);
  const double highest = std::ranges::max(each(plan.changes, &TurmoilChange::temperature));
  if (highest == 0) {
    throw InputError(
        "--turmoil is 0 throughout. Give --temperatures LOW,HIGH for a level to rest at.");
  }
  plan.ramp = {highest, highest, steps};
  return plan;
}

void put_trace_plan(Job& job, const TracePlan& plan,
                    const std::optional<ObservedTurmoil>& observed) {
  std::vector<std::uint64_t> steps(plan.points + 1);
  for (std::size_t moment = 0; moment <= plan.points; ++moment)
    steps[moment] = plan.step_at(moment);
  job.put("/trace/step", steps);
  job.put("/trace/temperature", each(steps, [&](std::uint64_t step) {
            return plan.temperature_of(std::max<std::uint64_t>(step, 1));
          }));
  std::string turmoil = fmt::format("at T = {:g}", plan.ramp.first);
  if (plan.ramp.slope() != 0) turmoil += fmt::format(" to {:g}", plan.ramp.last);
  if (observed) {
    const double pace = steps_in_unit_of_time(*observed, plan.ramp.steps);
    job.put("/trace/time", each(steps, [&](std::uint64_t step) {
              return observed->times[0] + static_cast<double>(step) / pace;
            }));
    turmoil = fmt::format("in the observed turmoil, with T between {:.4g} and {:.4g}",
                          std::ranges::min(each(plan.changes, &TurmoilChange::temperature)),
                          plan.ramp.first);
    if (!observed->in_steps)
      turmoil += fmt::format(" and {:.4g} steps in a unit of its time", pace);
  }
  job.say("Runs of {} {}. A burst is {:g}% of the conditional cooperators at once.",
          count_of(plan.ramp.steps, "step"), turmoil, 100 * plan.goal_share);
}

}  // namespace crowdspin::studies
