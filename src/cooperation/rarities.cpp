#include "crowdspin/cooperation/rarities.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/cooperation/excursions.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::cooperation {
namespace {

constexpr std::size_t most_nodes_for_rates = 250;
/// A rough rate may be too low by this factor.
constexpr double rate_margin = 4;

/// An outcome that would be worth ruling out.
struct Doubt {
  std::size_t temperature;
  bool collapse;
  double late_chance = 0;  ///< Of a run that has not burst by half time, which acts as a collapse.
};

std::vector<Doubt> find_doubts(const Sweeps& sweep, std::span<const SweepTally> tallies) {
  std::vector<Doubt> doubts;
  for (std::size_t t = 0; t < tallies[0].averages.size(); ++t) {
    const auto levels = [&](Averages Halves<Averages>::*half) {
      std::vector<double> values;
      for (const SweepTally& tally : tallies)
        values.push_back((tally.averages[t].*half).cooperation);
      return values;
    };
    const std::vector<double> measured = levels(&Halves<Averages>::measured);
    const double level = mean(measured);
    // By so much it would more than double the error.
    const double matters = 4 * standard_error(measured) / sweep.batches.unseen_chance();
    if (mean(levels(&Halves<Averages>::burst)) - level > matters) doubts.push_back({t, false});
    // The first half falls short by the mean wait's share of it. An exponential tail of waits that
    // are half again as long stands for the slowest runs.
    const double shortfall = level - mean(levels(&Halves<Averages>::collapsed));
    if (shortfall > matters && !sweep.plans[0].ensemble.varies()) {
      doubts.push_back({t, true, std::exp(-level / (1.5 * shortfall))});
    }
  }
  return doubts;
}

/// Of each kind, a few evenly spaced ones up to the hottest. They ascend in temperature.
std::vector<Doubt> choose_probes(std::vector<Doubt> doubts,
                                 const std::vector<double>& temperatures) {
  constexpr std::size_t most_of_a_kind = 5;
  std::ranges::stable_sort(doubts, {},
                           [&](const Doubt& one) { return temperatures[one.temperature]; });
  std::vector<Doubt> probes;
  for (const bool collapse : {false, true}) {
    std::size_t hotter = std::ranges::count(doubts, collapse, &Doubt::collapse);
    const std::size_t stride = (hotter + most_of_a_kind - 1) / most_of_a_kind;
    for (const Doubt& doubt : doubts) {
      if (doubt.collapse == collapse && --hotter % stride == 0) probes.push_back(doubt);
    }
  }
  return probes;
}

}  // namespace

double escape_chance(const Group& group, double temperature, std::uint64_t steps, bool from_burst,
                     const RandomKey& key) {
  constexpr std::size_t crowd = 16;
  constexpr double least_chance = 1e-5;
  WalkerLanes lanes(group, temperature, key);
  const std::size_t members = lanes.members();
  Walkers ends = lanes.states();
  lanes.chains.force_burst();
  ends.add(lanes.states().state(0), 1);
  const State start = ends.state(from_burst ? word_lanes : 0);
  const State opposite = ends.state(from_burst ? 0 : word_lanes);

  std::vector<Home> homes{{{opposite.begin(), opposite.end()}, members / 2}};
  Arrival arrival = settle(lanes, start, members + 1, homes);
  if (homes.size() == 1 || distance(homes[1].centre, start) > members / 4) return 1;
  Excursions ways(1, std::move(arrival.residents), members + 1, crowd);
  Random random(key.child("resampling"));
  ways.advance(lanes, homes, random);
  // Walkers that weigh much less than what has reached the goal are dropped early.
  ways.to_goal = least_chance * ways.time / static_cast<double>(steps);
  while (!ways.finished()) ways.advance(lanes, homes, random);
  const double escapes = std::accumulate(ways.to_home.begin(), ways.to_home.end(),
                                         ways.to_goal + ways.strays.weight());
  return std::min(escapes / ways.time * static_cast<double>(steps), 1.0);
}

std::vector<Rarity> find_rarities(const Sweeps& sweep, std::span<const SweepTally> tallies,
                                  tasks::Executor& executor) {
  const SweepPlan& plan = sweep.plans[0];
  std::vector<Rarity> rarities(plan.temperatures.size());
  Ensemble ensemble = plan.ensemble.afresh("rates");
  if (ensemble.redraws_network() || ensemble.network().nodes() > most_nodes_for_rates) {
    return rarities;
  }
  const std::vector<Doubt> doubts = find_doubts(sweep, tallies.first(sweep.batches.count()));
  if (doubts.empty()) return rarities;
  // No placement of defectors bursts sooner than the group without them.
  if (ensemble.varies()) ensemble.place({});
  const std::vector<Doubt> probes = choose_probes(doubts, plan.temperatures);
  const auto rate = [&](tasks::Task& task) {
    const Doubt& probe = probes[task.index()];
    return escape_chance(*ensemble.group(0), plan.temperatures[probe.temperature], plan.steps,
                         probe.collapse, ensemble.run_key(task.index()));
  };
  const tasks::Stage stage{.name = "rates", .tasks = probes.size(), .task_seconds = 0.01};
  const std::vector<double> chances = executor.run(stage, rate).rows;
  for (const Doubt& doubt : doubts) {
    // Escapes grow more frequent with T, so the coldest probe that is no colder bounds them.
    const auto probe = std::ranges::find_if(probes, [&](const Doubt& other) {
      return other.collapse == doubt.collapse &&
             plan.temperatures[other.temperature] >= plan.temperatures[doubt.temperature];
    });
    const double chance = rate_margin * chances[probe - probes.begin()] + doubt.late_chance;
    Rarity& rarity = rarities[doubt.temperature];
    (doubt.collapse ? rarity.collapse : rarity.burst) =
        std::min(chance / sweep.batches.unseen_chance(), 1.0);
  }
  return rarities;
}

}  // namespace crowdspin::cooperation
