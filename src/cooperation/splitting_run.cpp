#include "crowdspin/cooperation/splitting_run.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/cooperation/sweeps.hpp"
#include "crowdspin/core/series.hpp"

namespace crowdspin::cooperation {
namespace {

constexpr std::size_t splitting_crowd = 128;
constexpr std::size_t most_journeys = 64;
constexpr std::size_t most_homes = 400;
/// About the cost of exploring a home. A state that a plain run leaves sooner is walked through.
constexpr std::size_t sweeps_worth_a_home = 16'000;

/// The cost, in steps of the kernel, after which no more journeys are begun. One that is under way
/// is given up at 20 times as much.
double journey_budget(std::size_t members) { return 5e6 + 2e4 * static_cast<double>(members); }

std::size_t draw_index(std::span<const double> weights, Random& random) {
  std::vector<double> sums(weights.size());
  std::partial_sum(weights.begin(), weights.end(), sums.begin());
  return std::ranges::lower_bound(sums, (1 - random.uniform()) * sums.back()) - sums.begin();
}

TracePlan plain_plan(const Group& group, const WaitPlan& plan) {
  return {.ramp = {plan.temperature, plan.temperature, default_steps(group.nodes)},
          .goal_share = plan.goal_share};
}

}  // namespace

SplittingRun::SplittingRun(const Group& group, WaitPlan plan, const RandomKey& key)
    : plan_(std::move(plan)),
      goal_(plain_plan(group, plan_).goal(group.members.size())),
      plain_(group, plain_plan(group, plan_), word_lanes, key),
      lanes_(group, plan_.temperature, key.child("walkers")),
      random_(key.child("resampling")),
      finished_(group.members.empty()) {}

double SplittingRun::seconds(double nodes, double seconds_of_plain_run) {
  return 0.02 + 2e-4 * nodes + 8 * seconds_of_plain_run;
}

void SplittingRun::advance() {
  if (finished_) return;
  if (ways_.empty()) {
    plain_.advance();
    const bool all_burst = std::ranges::none_of(plain_.tally().burst_step, is_missing);
    finished_ = all_burst;
    if (plain_.finished() && !all_burst) leave_plain_runs();
  } else if (!ways_.back().finished()) {
    cost_ += ways_.back().advance(lanes_, homes_, random_);
  } else {
    travel();
  }
}

void SplittingRun::leave_plain_runs() {
  const std::vector<double>& bursts = plain_.tally().burst_step;
  const auto survivors = static_cast<double>(std::ranges::count_if(bursts, is_missing));
  lanes_.chains.spins = plain_.chains().spins;
  const Walkers& ends = lanes_.states();
  Excursions& first = ways_.emplace_back();
  first.time = 1;
  for (std::size_t lane = 0; lane < word_lanes; ++lane) {
    if (is_missing(bursts[lane])) first.strays.add(ends.state(lane), 1 / survivors);
  }
}

JumpChain SplittingRun::chain(bool with_strays) const {
  JumpChain chain(ways_.size());
  for (std::size_t from = 0; from < ways_.size(); ++from) {
    const Excursions& way = ways_[from];
    std::ranges::copy(way.to_home, chain.moves.row(from).begin() + 1);
    chain.ends[from] = way.to_goal + (with_strays ? way.strays.weight() : 0);
    chain.time[from] = way.time;
  }
  return chain;
}

void SplittingRun::travel() {
  const JumpChain known = chain(true);
  std::vector<double> start(known.size());
  start[at_] = 1;
  const std::vector<double> visits = known.visits(start);
  journey_ += known.duration(visits);
  cost_ += std::pow(static_cast<double>(known.size()), 3) / 200;

  std::vector<double> exits(known.size() + 1);  // By the strays of each, and last by the goal.
  for (std::size_t from = 0; from < known.size(); ++from) {
    exits[from] = visits[from] * ways_[from].strays.weight();
    exits.back() += visits[from] * ways_[from].to_goal;
  }
  const double budget = journey_budget(lanes_.members());
  if (journey_ > longest_wait || cost_ > 20 * budget || homes_.size() >= most_homes) {
    finished_ = true;
    return;
  }
  const std::size_t exit = draw_index(exits, random_);
  at_ = 0;
  if (exit < known.size()) follow_stray(exit);
  if (at_ > 0) return;
  journeys_.push_back(std::exchange(journey_, 0));
  finished_ = journeys_.size() == most_journeys || cost_ > budget;
}

void SplittingRun::follow_stray(std::size_t from) {
  Excursions& way = ways_[from];
  const std::size_t stray = draw_index(way.strays.weights, random_);
  const double weight = std::exchange(way.strays.weights[stray], 0);
  const State start = way.strays.state(stray);
  Arrival arrival = homes_.empty() ? settle(lanes_, start, goal_, homes_)
                                   : settle(lanes_, start, goal_, homes_, sweeps_worth_a_home);
  if (journeys_.empty()) walked_ += arrival.steps;
  drawn_ = drawn_ || from > 0 || homes_.size() > 1;
  journey_ += arrival.steps;
  cost_ += arrival.steps;
  way.time += weight * arrival.steps;
  if (!arrival.home) {
    way.to_goal += weight;
    return;
  }
  way.arrive(*arrival.home, weight);
  at_ = *arrival.home + 1;
  if (at_ < ways_.size()) return;
  for (Excursions& earlier : ways_) {
    for (std::size_t other = 0; other < earlier.strays.size(); ++other) {
      if (!homes_.back().holds(earlier.strays.state(other))) continue;
      earlier.arrive(*arrival.home, std::exchange(earlier.strays.weights[other], 0));
    }
  }
  ways_.emplace_back(*arrival.home, std::move(arrival.residents), goal_, splitting_crowd);
}

double SplittingRun::lasting_share() const {
  constexpr std::size_t sweeps = 32;
  WalkerLanes probe = lanes_;
  probe.chains.force_burst();
  probe.step(sweeps * probe.members(), goal_);
  const auto& left = probe.chains.cooperators;
  return std::accumulate(left.begin(), left.begin() + word_lanes, 0.0) /
         static_cast<double>(word_lanes * std::max<std::size_t>(probe.members(), 1));
}

WaitTally SplittingRun::tally() const {
  const auto end = static_cast<double>(default_steps(lanes_.chains.group->nodes));
  WaitTally tally;
  tally.lasting_share = lasting_share();
  tally.cost = cost_ + static_cast<double>(plain_.steps_done());
  tally.seen.resize(plan_.horizons.size());
  for (const double burst : plain_.tally().burst_step) {
    tally.early_steps += std::fmin(burst, end) / word_lanes;
    tally.survival += is_missing(burst) ? 1.0 / word_lanes : 0;
    for (std::size_t h = 0; h < tally.seen.size(); ++h) {
      tally.seen[h] += burst <= plan_.horizons[h] ? 1.0 / word_lanes : 0;
    }
  }
  tally.later = tally.modelled = std::vector<double>(tally.seen.size());
  if (lanes_.members() == 0) tally.later_steps = INFINITY;
  if (ways_.empty()) return tally;
  if (journeys_.empty()) {
    // Nothing is learnt from a chain without an end, but that the frontier is on the way.
    tally.complete = false;
    tally.later_steps = journey_ > longest_wait ? ways_[1].steps_to_frontier() : journey_;
    return tally;
  }
  tally.rate_share = (drawn_ ? 0.5 : 1) * (1 - walked_ / journeys_[0]);
  // Later journeys draw fewer strays, so they vary less and get more weight.
  const auto count = static_cast<double>(journeys_.size());
  for (std::size_t k = 0; k < journeys_.size(); ++k) {
    tally.later_steps += journeys_[k] * static_cast<double>(k + 1) / (count * (count + 1) / 2);
  }
  std::vector<double> horizons = plan_.horizons;
  for (const double horizon : plan_.horizons) horizons.push_back(horizon - end);
  std::vector<double> start(ways_.size());
  start[0] = 1;
  // The homes of a journey that was given up may be dead ends, unless their strays count as bursts.
  const auto chances = chain(journey_ > 0).end_chances(start, tally.later_steps, horizons);
  for (std::size_t h = 0; h < tally.seen.size(); ++h) {
    tally.modelled[h] = chances[h];
    tally.later[h] = chances[tally.seen.size() + h];
  }
  return tally;
}

}  // namespace crowdspin::cooperation
