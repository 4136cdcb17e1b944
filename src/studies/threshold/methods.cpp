#include "studies/threshold/methods.hpp"

#include <algorithm>

#include "crowdspin/cooperation/sweeps.hpp"
#include "crowdspin/cooperation/threshold_search.hpp"
#include "crowdspin/core/text.hpp"
#include "studies/common/columns.hpp"
#include "studies/common/estimates.hpp"

namespace crowdspin::studies {
namespace {

using cooperation::Ensemble;
using cooperation::SweepPlan;
using cooperation::Sweeps;
using cooperation::ThresholdSearch;

/// A group that was judged on the way.
struct JudgedGroup {
  std::size_t size;
  std::size_t defectors;
  ThresholdSearch::Trial trial;
};

void put_trials(Job& job, const std::vector<JudgedGroup>& judged) {
  if (judged.empty()) return;
  Columns(job, "/threshold/trial", judged)
      .numbers("size", &JudgedGroup::size)
      .numbers("defectors", &JudgedGroup::defectors)
      .texts("verdict", [](const JudgedGroup& row) { return verdict_name(row.trial.verdict); })
      .numbers("peak", [](const JudgedGroup& row) { return row.trial.peak; });
}

struct SolvedClique {
  std::size_t blocking = 0;
  std::vector<double> peaks;  ///< For 0, 1, ... defectors, in small cliques as in Table 3.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(blocking, peaks);
  }
};

SolvedClique solve_clique(std::size_t size, const cooperation::Model& model) {
  constexpr std::size_t largest_in_table = 9;
  SolvedClique solved{min_blocking_defectors(size, model), {}};
  for (std::size_t defectors = 0; size <= largest_in_table && defectors < size; ++defectors) {
    const cooperation::Clique clique{size, defectors, model};
    const auto temperatures = cooperation::temperatures_below(clique.burst_ceiling());
    const auto averages = each(temperatures, [&](double temperature) {
      return exact_averages(clique, temperature, cooperation::default_steps(size));
    });
    solved.peaks.push_back(summarize_exact_sweep(temperatures, averages, clique).peak);
  }
  return solved;
}

SweepPlan plan_trial(Ensemble ensemble, cooperation::Placement placement, const RunSettings& run) {
  const std::size_t nodes = ensemble.network().nodes();
  const std::size_t held = held_nodes(ensemble.network(), ensemble.traits()).count;
  const std::size_t count = placement.count;
  ensemble.place(std::move(placement));
  // Random defectors fall on held nodes too; those of highest degree hardly do.
  const bool random = ensemble.placement().rule == cooperation::Placement::Rule::random;
  const std::size_t fixed = std::min(count + held - (random ? count * held / nodes : 0), nodes - 1);
  auto temperatures = cooperation::temperatures_below(
      ensemble.model().burst_ceiling(static_cast<double>(fixed) / static_cast<double>(nodes)));
  return {std::move(ensemble), std::move(temperatures), run.steps_for(nodes)};
}

std::string round_name(std::size_t round) { return fmt::format("round-{}", round + 1); }

/// Expects the rounds that the search needs if every trial is decided.
void plan_search(Job& job, std::span<const Ensemble> groups, const cooperation::Batches& batches,
                 const RunSettings& run) {
  Sweeps typical{{}, batches};
  std::size_t largest = 0;
  for (const Ensemble& group : groups) {
    typical.plans.insert(typical.plans.end(), ThresholdSearch::trials_in_a_round,
                         plan_trial(group, {}, run));
    largest = std::max(largest, group.network().nodes());
  }
  std::vector<Stage> stages;
  for (std::size_t open = std::min<std::size_t>(largest, 500); open > 0; open /= 3) {
    stages.push_back(typical.stage(round_name(stages.size())));
  }
  job.plan(stages, groups[0].network().bytes(), 1e3 * static_cast<double>(groups.size()),
           "Use fewer --replicas or a smaller group.");
}

}  // namespace

std::vector<Blocking> solve_thresholds(Job& job, std::span<const Ensemble> cliques) {
  const auto size_of = [](const Ensemble& clique) { return clique.network().nodes(); };
  const auto largest =
      static_cast<double>(size_of(*std::ranges::max_element(cliques, {}, size_of)));
  const Stage stage{.name = "exact",
                    .tasks = cliques.size(),
                    .task_seconds = 4e-7 * largest,
                    .task_bytes = 16 * largest,
                    .row_bytes = 16};
  job.plan({stage}, 0, 56 * static_cast<double>(cliques.size()), "Use smaller --sizes.");
  const auto rows =
      job.run(stage,
              [&](Task& task) {
                return solve_clique(size_of(cliques[task.index()]), cliques[task.index()].model());
              })
          .rows;

  std::vector<Blocking> found;
  std::vector<JudgedGroup> judged;
  for (std::size_t index = 0; index < cliques.size(); ++index) {
    const auto& [blocking, peaks] = rows[index];
    found.push_back({size_of(cliques[index]), blocking, blocking, blocking});
    for (std::size_t defectors = 0; defectors < peaks.size(); ++defectors) {
      using enum cooperation::Verdict;
      judged.push_back({found.back().size,
                        defectors,
                        {defectors < blocking ? burst : fizzle, peaks[defectors]}});
    }
  }
  put_trials(job, judged);
  return found;
}

std::vector<Blocking> sample_thresholds(Job& job, std::span<const Ensemble> groups,
                                        cooperation::Placement::Rule rule, const RunSettings& run) {
  const auto batches = run.batches_for(cooperation::word_lanes, 16, true);  // One replica in each
  job.say("Metropolis: runs of {}, with {} at each count of defectors.",
          groups.size() == 1 || run.steps
              ? count_of(run.steps_for(groups[0].network().nodes()), "step")
              : with_commas(run.steps_for(1)) + " steps for each member",
          describe_batches(batches));
  if (batches.count() < 2) throw InputError("--replicas: a verdict needs errors. Give 2 or more.");
  plan_search(job, groups, batches, run);

  std::vector<ThresholdSearch> searches;
  for (const Ensemble& group : groups) searches.emplace_back(group.network().nodes());
  for (std::size_t round = 0; round < ThresholdSearch::most_rounds; ++round) {
    Sweeps sweeps{{}, batches};
    std::vector<std::size_t> group_of_plan;
    for (std::size_t group = 0; group < groups.size(); ++group) {
      for (const std::size_t count : searches[group].next()) {
        sweeps.plans.push_back(plan_trial(groups[group], {rule, count}, run));
        group_of_plan.push_back(group);
      }
    }
    if (sweeps.plans.empty()) break;
    const auto tallies = sweeps.run(job.executor(), round_name(round));
    for (std::size_t plan = 0; plan < tallies.size(); ++plan) {
      const auto summary = sweeps.summarize(plan, tallies[plan]);
      searches[group_of_plan[plan]].record(sweeps.plans[plan].ensemble.placement().count,
                                           {summary.verdict, std::fmax(summary.peak, 0)});
    }
  }

  std::vector<Blocking> found;
  std::vector<JudgedGroup> judged;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const ThresholdSearch& search = searches[group];
    const std::size_t size = groups[group].network().nodes();
    found.push_back({size, search.estimate(), search.lowest(), search.highest()});
    for (const auto& [defectors, trial] : search.trials()) {
      if (defectors < size) judged.push_back({size, defectors, trial});
    }
  }
  put_trials(job, judged);
  return found;
}

}  // namespace crowdspin::studies
