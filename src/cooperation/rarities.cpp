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
    const double matters = standard_error(measured) / sweep.batches.unseen_chance();
    if (mean(levels(&Halves<Averages>::burst)) - level > matters) doubts.push_back({t, false});
    // The first half falls short by the mean wait's share of it. An exponential tail of waits that
    // are twice as long stands for the slowest runs.
    const double shortfall = level - mean(levels(&Halves<Averages>::collapsed));
    if (shortfall > matters && !sweep.plans[0].ensemble.varies()) {
      doubts.push_back({t, true, std::exp(-level / (2 * shortfall))});
    }
  }
  return doubts;
}

}  // namespace

double escape_chance(const Group& group, double temperature, std::uint64_t steps, bool from_burst,
                     const RandomKey& key) {
  constexpr std::size_t crowd = 32;
  constexpr double least_chance = 1e-6;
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
  const auto rate = [&](tasks::Task& task) {
    const Doubt& doubt = doubts[task.index()];
    return escape_chance(*ensemble.group(0), plan.temperatures[doubt.temperature], plan.steps,
                         doubt.collapse,
                         ensemble.run_key(2 * doubt.temperature + (doubt.collapse ? 1 : 0)));
  };
  const tasks::Stage stage{.name = "rates", .tasks = doubts.size(), .task_seconds = 0.01};
  const std::vector<double> chances = executor.run(stage, rate).rows;
  for (std::size_t k = 0; k < doubts.size(); ++k) {
    Rarity& rarity = rarities[doubts[k].temperature];
    (doubts[k].collapse ? rarity.collapse : rarity.burst) = std::min(
        (rate_margin * chances[k] + doubts[k].late_chance) / sweep.batches.unseen_chance(), 1.0);
  }
  return rarities;
}

}  // namespace crowdspin::cooperation
