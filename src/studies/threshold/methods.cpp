#include "studies/threshold/methods.hpp"

#include <algorithm>

#include "crowdspin/cooperation/aim.hpp"
#include "crowdspin/core/text.hpp"
#include "studies/common/columns.hpp"
#include "studies/common/estimates.hpp"

namespace crowdspin::studies {
namespace {

using cooperation::Ensemble;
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

cooperation::Batches trial_batches(Job& job, const RunSettings& run, std::string_view length,
                                   bool one_temperature) {
  constexpr std::size_t fewest_batches = 16;
  const std::size_t temperatures = one_temperature ? 1 : cooperation::word_lanes;
  const auto batches =
      run.batches_for(temperatures, fewest_batches * cooperation::word_lanes / temperatures, true);
  if (batches.count() < 2) throw InputError("--replicas: a verdict needs errors. Give 2 or more.");
  job.say("Metropolis: runs of {}, with {} at each count.", length, describe_batches(batches));
  return batches;
}

std::vector<Blocking> sample_thresholds(Job& job, std::span<const Ensemble> groups,
                                        cooperation::Placement::Rule rule, const RunSettings& run) {
  const auto batches = trial_batches(
      job, run,
      groups.size() == 1 || run.steps ? count_of(run.steps_for(groups[0].network().nodes()), "step")
                                      : with_commas(run.steps_for(1)) + " steps for each member",
      false);
  std::vector<cooperation::Lineup> lineups;
  for (const Ensemble& group : groups) {
    lineups.push_back({{group, run.steps_for(group.network().nodes())}, rule});
  }
  job.plan(threshold_stages(lineups, batches), groups[0].network().bytes(),
           1e3 * static_cast<double>(groups.size()), "Use fewer --replicas or a smaller group.");
  const auto searches = search_thresholds(lineups, batches, job.executor());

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
