#include "crowdspin/cooperation/trace_run.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "crowdspin/core/series.hpp"

namespace crowdspin::cooperation {

namespace {

constexpr std::uint64_t not_joined = UINT64_MAX;

}  // namespace

std::pair<Ramp, std::uint64_t> TracePlan::turmoil_after(std::uint64_t done) const {
  if (changes.empty()) return {ramp, ramp.steps};
  const auto next = std::ranges::upper_bound(changes, done, {}, &TurmoilChange::done);
  // In single precision, noise much fainter than this would no longer flip a member at a tie.
  const double level = std::max(next[-1].temperature, 1e-4 * ramp.first);
  return {{level, level}, next == changes.end() ? ramp.steps : next->done};
}

std::uint64_t TracePlan::step_at(std::size_t moment) const {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(ramp.steps) * moment / points);
}

std::size_t TracePlan::goal(std::size_t members) const {
  constexpr double rounding = 1e-9;
  const double wanted = std::ceil(goal_share * static_cast<double>(members) - rounding);
  return std::max<std::size_t>(static_cast<std::size_t>(wanted), 1);
}

TraceRun::TraceRun(const Group& group, const TracePlan& plan, std::size_t replicas,
                   const RandomKey& key)
    : plan_(plan), chains_(group, std::array{plan.ramp.first}, replicas, key) {
  tally_.burst_step.assign(replicas, missing);
  if (plan.join_order) {
    tally_.join_ranks.resize(group.nodes);
    joined_ = {group.members.size(), replicas, not_joined};
  }
  record_moment();
}

void TraceRun::advance() {
  const std::uint64_t pause = std::min(plan_.ramp.steps, chains_.done + chains_.slice());
  Stretch stretch;
  while (chains_.done < pause) {
    const std::uint64_t moment = plan_.step_at(tally_.cooperation.size());
    const auto [ramp, until] = plan_.turmoil_after(chains_.done);
    const std::size_t steps = std::min({moment, until, chains_.done + max_stretch}) - chains_.done;
    const double unit = plan_.ramp.first;
    chains_.step(steps, {ramp.first / unit, ramp.last / unit, ramp.steps}, stretch);
    find_bursts(stretch, steps);
    if (chains_.done == moment) record_moment();
  }
}

void TraceRun::record_moment() {
  const auto nodes = static_cast<double>(chains_.group->nodes);
  const auto counts = std::span(chains_.cooperators).first(chains_.lanes);
  const double sum = std::accumulate(counts.begin(), counts.end(), 0.0);
  tally_.cooperation.push_back(sum / (nodes * static_cast<double>(chains_.lanes)));
  tally_.example.push_back(static_cast<float>(counts[0] / nodes));
}

void TraceRun::find_bursts(const Stretch& stretch, std::size_t steps) {
  const auto goal = static_cast<std::int64_t>(plan_.goal(chains_.group->members.size()));
  std::uint64_t waiting = 0;
  for (std::size_t lane = 0; lane < chains_.lanes; ++lane) {
    if (!is_missing(tally_.burst_step[lane])) continue;
    std::int64_t count = chains_.cooperators[lane] - stretch.change[lane];
    if (count + stretch.peak[lane] < goal) {
      waiting |= std::uint64_t{1} << lane;
      continue;
    }
    std::size_t step = 0;
    for (; count < goal; ++step) {
      count += static_cast<int>(stretch.after[step][0] >> lane & 1) -
               static_cast<int>(stretch.before[step][0] >> lane & 1);
    }
    tally_.burst_step[lane] = static_cast<double>(chains_.done - steps + step);
    if (joined_.rows() == 0) continue;
    note_switches(stretch, chains_.done - steps, step, std::uint64_t{1} << lane);
    rank_members(lane);
  }
  if (joined_.rows() > 0 && waiting != 0)
    note_switches(stretch, chains_.done - steps, steps, waiting);
}

void TraceRun::note_switches(const Stretch& stretch, std::size_t first, std::size_t end,
                             std::uint64_t lanes) {
  for (std::size_t step = 0; step < end; ++step) {
    const std::uint64_t after = stretch.after[step][0];
    for (std::uint64_t left = (after ^ stretch.before[step][0]) & lanes; left != 0;
         left &= left - 1) {
      const int lane = std::countr_zero(left);
      joined_(stretch.picked[step], lane) = (after >> lane) % 2 == 1 ? first + step : not_joined;
    }
  }
}

void TraceRun::rank_members(std::size_t lane) {
  std::vector<std::pair<std::uint64_t, network::Node>> order;
  for (std::size_t member = 0; member < joined_.rows(); ++member) {
    order.emplace_back(joined_(member, lane), chains_.group->node_of_member[member]);
  }
  std::ranges::sort(order);
  const std::size_t joiners = plan_.goal(order.size());
  const double shared_place = static_cast<double>(joiners + 1 + order.size()) / 2;
  for (std::size_t k = 0; k < order.size(); ++k) {
    tally_.join_ranks[order[k].second] += k < joiners ? static_cast<double>(k + 1) : shared_place;
  }
}

ExactTrace::ExactTrace(const Clique& clique, const TracePlan& plan)
    : clique_(clique),
      plan_(plan),
      free_(clique, plan.ramp),
      absorbed_(clique, plan.ramp, plan.goal(clique.members())) {}

void ExactTrace::advance() {
  const std::uint64_t moment = plan_.step_at(tally_.cooperation.size());
  for (CliqueEvolution* evolution : {&free_, &absorbed_}) {
    const auto [ramp, until] = plan_.turmoil_after(evolution->steps_done());
    if (!plan_.changes.empty()) evolution->follow(ramp);
    evolution->advance(std::min(moment, until));
  }
  if (steps_done() < moment) return;

  double cooperators = 0;
  for (std::size_t k = 0; k <= clique_.members(); ++k) {
    cooperators += static_cast<double>(k) * free_.distribution()[k];
  }
  tally_.cooperation.push_back(cooperators / static_cast<double>(clique_.size));
  const double burst = clique_.members() > 0 ? absorbed_.distribution().back() : 0;
  tally_.burst_chance.push_back(std::clamp(burst, 0.0, 1.0));
}

}  // namespace crowdspin::cooperation
