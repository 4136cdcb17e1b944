#include "crowdspin/cooperation/aim.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::cooperation {
namespace {

std::string round_name(std::size_t round) { return fmt::format("round-{}", round + 1); }

}  // namespace

SweepPlan Aim::plan(Placement placement) const {
  placement.commits = commits();
  placement.defectors = defectors;
  Ensemble placed = group;
  placed.place(placement);
  if (commit_temperature) return {placed, {*commit_temperature}, steps};

  const std::size_t nodes = group.network().nodes();
  const std::size_t held = held_nodes(group.network(), group.traits()).count;
  // Random defectors fall on held nodes too; those who get most attention hardly do.
  std::size_t placed_and_held = 0;
  if (placement.rule == Placement::Rule::random) placed_and_held = placement.count * held / nodes;
  for (const network::Node node : placement.listed) {
    placed_and_held += is_held(group.network(), group.traits(), node) ? 1 : 0;
  }
  const std::size_t fixed =
      std::min(placement.count + held - placed_and_held + spared().size(), nodes - 1);
  const double ceiling =
      group.model().burst_ceiling(static_cast<double>(fixed) / static_cast<double>(nodes));
  return {placed, temperatures_below(ceiling), steps};
}

ThresholdSearch::Trial Aim::judge(const SweepSummary& summary) const {
  if (!commits()) return {summary.verdict, std::fmax(summary.peak, 0)};
  const double share = summary.conditional_cooperation.value[0];
  const double margin = normal_quantile(0.975) * summary.conditional_cooperation.error[0];
  ThresholdSearch::Trial trial{Verdict::undecided, share};
  if (share + margin < burst_share) trial.verdict = Verdict::fizzle;
  // Where no conditional cooperator is left, none is left to win over.
  if (share - margin >= burst_share || summary.ceiling == 0) trial.verdict = Verdict::burst;
  return trial.mirrored();
}

Placement Lineup::first(std::size_t count) const {
  if (rule != Placement::Rule::listed) return {rule, count};
  return {rule, count, {order.begin(), order.begin() + static_cast<std::ptrdiff_t>(count)}};
}

std::vector<tasks::Stage> threshold_stages(const std::vector<Lineup>& lineups,
                                           const Batches& batches) {
  Sweeps typical{{}, batches};
  std::size_t largest = 0;
  for (const Lineup& lineup : lineups) {
    typical.plans.insert(typical.plans.end(), ThresholdSearch::trials_in_a_round,
                         lineup.aim.plan({}));
    largest = std::max(largest, lineup.aim.candidates());
  }
  std::vector<tasks::Stage> stages;
  for (std::size_t open = std::min<std::size_t>(largest, 500); open > 0; open /= 3) {
    stages.push_back(typical.stage(round_name(stages.size())));
  }
  return stages;
}

std::vector<ThresholdSearch> search_thresholds(const std::vector<Lineup>& lineups,
                                               const Batches& batches, tasks::Executor& executor) {
  auto searches =
      each(lineups, [](const Lineup& lineup) { return ThresholdSearch(lineup.aim.candidates()); });
  for (std::size_t round = 0; round < ThresholdSearch::most_rounds; ++round) {
    Sweeps sweeps{{}, batches};
    std::vector<std::size_t> lineup_of_plan;
    for (std::size_t k = 0; k < lineups.size(); ++k) {
      for (const std::size_t count : searches[k].next()) {
        sweeps.plans.push_back(lineups[k].aim.plan(lineups[k].first(count)));
        lineup_of_plan.push_back(k);
      }
    }
    if (sweeps.plans.empty()) break;
    const auto tallies = sweeps.run(executor, round_name(round));
    for (std::size_t plan = 0; plan < tallies.size(); ++plan) {
      const std::size_t k = lineup_of_plan[plan];
      searches[k].record(sweeps.plans[plan].ensemble.placement().count,
                         lineups[k].aim.judge(sweeps.summarize(plan, tallies[plan])));
    }
  }
  return searches;
}

}  // namespace crowdspin::cooperation
