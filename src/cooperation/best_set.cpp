#include "crowdspin/cooperation/best_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cooperation/proposals.hpp"
#include "crowdspin/core/collect.hpp"

namespace crowdspin::cooperation {
namespace {

constexpr std::size_t most_races = 16;
/// So many races in a row may fail at one size.
constexpr std::size_t most_failures = 3;
/// A batch of a race has these temperatures, and as many replicas.
constexpr std::size_t race_temperatures = 8;

double entrant_seconds(const Aim& aim) { return 2 * aim.group.batch_seconds(aim.steps); }

/// As many as run in about a second and a half.
std::size_t most_entrants(const Aim& aim) {
  return static_cast<std::size_t>(std::clamp(1.6 / entrant_seconds(aim), 24.0, 1000.0));
}

Placement listed(const NodeSet& set) { return {Placement::Rule::listed, set.size(), set}; }

/// A set in a race.
struct Entrant {
  NodeSet set;
  /// At each temperature, the sum over its batches of the conditional cooperation.
  std::vector<double> sums = std::vector<double>(race_temperatures);

  /// Lower is better. Where no committed set bursts, the higher temperatures show which is closer.
  [[nodiscard]] double score(const Aim& aim) const {
    if (!aim.commits()) return std::ranges::max(sums);
    return -sums[0] - std::accumulate(sums.begin(), sums.end(), 0.0) / (4 * race_temperatures);
  }
};

SweepPlan race_plan(const Aim& aim, const NodeSet& set) {
  SweepPlan plan = aim.plan(listed(set));
  const double highest = plan.temperatures.back();
  plan.temperatures.resize(race_temperatures);
  for (std::size_t t = 0; t < race_temperatures; ++t) {
    const double way = static_cast<double>(t) / race_temperatures;
    plan.temperatures[t] = highest * (aim.commits() ? 1 + way : 1 - way);
  }
  return plan;
}

/// Each heat gives the entrants twice the batches of the last, and keeps the best quarter.
NodeSet race(Aim aim, const std::vector<NodeSet>& sets, const std::string& name,
             tasks::Executor& executor) {
  auto entrants = each(sets, [](const NodeSet& set) { return Entrant{set}; });
  for (std::size_t batches = 1; entrants.size() > 1; batches *= 2) {
    const tasks::Stage stage{.name = fmt::format("{}-by-{}", name, batches),
                             .tasks = entrants.size() * batches,
                             .task_seconds = entrant_seconds(aim),
                             .task_bytes = aim.group.batch_bytes()};
    aim.group = aim.group.afresh(stage.name);
    const auto run_batch = [&](tasks::Task& task) {
      auto& state = task.state([&] {
        const SweepPlan plan = race_plan(aim, entrants[task.index() / batches].set);
        const auto group = plan.ensemble.group(0);
        return BatchRun<SweepRun>{
            group, SweepRun(*group, plan.temperatures, word_lanes / race_temperatures, plan.steps,
                            false, plan.ensemble.run_key(task.index() % batches))};
      });
      const SweepTally tally = finish_run(task, state.run, aim.steps);
      return each(tally.averages, [&](const Halves<Averages>& halves) {
        return tally.member_share > 0 ? halves.measured.cooperation / tally.member_share : 0;
      });
    };
    const auto rows = executor.run(stage, run_batch).rows;
    for (std::size_t task = 0; task < rows.size(); ++task) {
      std::vector<double>& sums = entrants[task / batches].sums;
      std::ranges::transform(sums, rows[task], sums.begin(), std::plus());
    }
    std::ranges::stable_sort(entrants, {}, [&](const Entrant& one) { return one.score(aim); });
    entrants.resize((entrants.size() + 3) / 4);
  }
  return entrants[0].set;
}

std::vector<NodeSet> propose_sets(const Aim& aim, const NodeSet& base, std::size_t size,
                                  const std::string& name, tasks::Executor& executor) {
  const tasks::Stage stage{.name = name + "-entrants",
                           .tasks = most_entrants(aim),
                           .task_seconds = entrant_seconds(aim) / 2,
                           .task_bytes = aim.group.batch_bytes()};
  const Ensemble keys = aim.group.afresh(stage.name);
  const auto propose = [&](tasks::Task& task) {
    return propose_set(aim, base, size, task.index(), keys.run_key(task.index()));
  };
  std::vector<NodeSet> sets = executor.run(stage, propose).rows;
  if (base.size() == size) sets.push_back(base);
  std::ranges::sort(sets);
  sets.erase(std::unique(sets.begin(), sets.end()), sets.end());
  return sets;
}

ThresholdSearch::Trial confirm(Aim aim, const NodeSet& set, const Batches& batches,
                               const std::string& name, tasks::Executor& executor) {
  aim.group = aim.group.afresh(name);
  const Sweeps sweep{{aim.plan(listed(set))}, batches};
  return aim.judge(sweep.summarize(0, sweep.run(executor, name)[0]));
}

}  // namespace

tasks::Stage best_set_stage(const Aim& aim) {
  return {.name = "race-1-by-1",
          .tasks = most_entrants(aim),
          .task_seconds = 1.5 * most_races * entrant_seconds(aim),
          .task_bytes = aim.group.batch_bytes()};
}

BestSet find_best_set(const Aim& aim, NodeSet start, ThresholdSearch::Trial of_start,
                      const Batches& batches, tasks::Executor& executor) {
  BestSet best{std::move(start), {}};
  best.trials[best.members.size()] = of_start;
  const std::size_t resolution = 1 + aim.candidates() / 500;
  std::size_t stride = std::max(best.members.size() / 6, resolution);
  NodeSet base = best.members;
  std::size_t races = 0;
  bool fell_short = false;  // Surely, at a size below the best.
  const auto attempt = [&](std::size_t fewer) {
    const std::string name = fmt::format("race-{}", ++races);
    const std::size_t size = best.members.size() - std::min(fewer, best.members.size());
    std::vector<NodeSet> sets = all_sets(aim, size, most_entrants(aim));
    if (fewer == 1) best.exhaustive = !sets.empty();
    if (sets.empty()) sets = propose_sets(aim, base, size, name, executor);
    base = race(aim, sets, name, executor);
    const auto trial = best.trials[size] = confirm(aim, base, batches, name + "-verdict", executor);
    if (trial.verdict == Verdict::fizzle) {
      best.members = base;
      best.exhaustive = fell_short = false;
    }
    fell_short = fell_short || trial.verdict == Verdict::burst;
    return trial.verdict;
  };

  for (std::size_t failures = 0; races < most_races && failures < most_failures;) {
    if (best.members.empty()) break;
    const Verdict verdict = attempt(stride);
    if (verdict == Verdict::fizzle) {
      failures = 0;
    } else if (stride > resolution) {
      stride = std::max(stride / 2, resolution);
    } else {
      failures += best.exhaustive && verdict == Verdict::burst ? most_failures : 1;
    }
  }
  // The interval's lower end is a size at which even the winner surely falls short.
  for (; !fell_short && stride < best.members.size(); stride *= 2) attempt(2 * stride);
  return best;
}

}  // namespace crowdspin::cooperation
