#include "studies/threshold/best.hpp"

#include <algorithm>

#include "crowdspin/cooperation/best_set.hpp"
#include "crowdspin/core/text.hpp"
#include "studies/common/columns.hpp"
#include "studies/common/estimates.hpp"
#include "studies/common/parts.hpp"

namespace crowdspin::studies {
namespace {

using cooperation::Aim;
using cooperation::Lineup;
using cooperation::Verdict;
using Rule = cooperation::Placement::Rule;
using Trials = std::map<std::size_t, cooperation::ThresholdSearch::Trial>;

/// How many members one placement needs.
struct Placed {
  Rule rule;
  std::size_t members;  ///< The fewest that surely meet the aim.
  Trials trials;

  /// One more than the most that surely fell short.
  [[nodiscard]] std::size_t lowest() const {
    std::size_t found = 0;
    for (const auto& [count, trial] : trials) {
      if (count < members && trial.verdict == Verdict::burst) found = count + 1;
    }
    return found;
  }
};

struct PlacedTrial {
  Rule rule;
  std::size_t members;
  Verdict verdict;
  double cooperation;
};

void put_placements(Job& job, const Aim& aim, const std::vector<Placed>& all) {
  Columns(job, "/placements", all)
      .texts("name", [](const Placed& row) { return placement_name(row.rule); })
      .numbers("members", &Placed::members)
      .numbers("members_low", &Placed::lowest);
  std::vector<PlacedTrial> tried;
  for (const Placed& placed : all) {
    for (auto [count, trial] : placed.trials) {
      if (count == aim.candidates()) continue;
      if (aim.commits()) trial = trial.mirrored();
      tried.push_back({placed.rule, count, trial.verdict, trial.peak});
    }
  }
  Columns(job, "/placements/trial", tried)
      .texts("placement", [](const PlacedTrial& row) { return placement_name(row.rule); })
      .numbers("members", &PlacedTrial::members)
      .texts("verdict", [](const PlacedTrial& row) { return verdict_name(row.verdict); })
      .numbers("cooperation", &PlacedTrial::cooperation);
}

void say_placements(Job& job, const Aim& aim, const std::vector<Placed>& all,
                    const std::vector<std::string>& names, bool exhaustive, std::size_t replicas) {
  const std::string outcome =
      aim.commits() ? fmt::format("set off a burst at T = {:g}", *aim.commit_temperature)
                    : "prevent a burst";
  if (names.empty()) {
    job.say("It takes nobody to {}: in these runs the group {} as it is.", outcome,
            aim.commits() ? "bursts" : "never bursts");
    return;
  }
  job.say("The fewest {} that surely {}, of {}:",
          aim.commits() ? "committed cooperators" : "unconditional defectors", outcome,
          count_of(aim.group.network().nodes(), "member"));
  for (const Placed& placed : all) {
    job.say("  {} {}{}", with_commas(placed.members), describe_placement(placed.rule),
            placed.lowest() < placed.members
                ? fmt::format(" (as few as {} may do)", with_commas(placed.lowest()))
                : "");
  }
  if (names.size() == aim.candidates()) {
    job.say("No set was found to {}, short of everybody.", outcome);
    return;
  }
  constexpr std::size_t most_named = 100;
  job.say("The best set: {}.", list_names(names, most_named));
  job.say(
      "It was confirmed by a sweep of {} on fresh random numbers. {} Other sets may do as well.",
      count_of(replicas, "replica"),
      exhaustive ? "Every set with one member less was tried."
                 : "The search is not exhaustive, so a smaller set may exist.");
}

/// In a small group one member more is a great change, and runs are cheap, so close calls are
/// settled. In a larger one the set should pass by a margin that any default sweep can see.
std::size_t replicas_to_confirm(std::size_t nodes) { return nodes <= 16 ? 1024 : 0; }

/// Random placement, then the two rules. Those take equals in a fixed order, so that they name a
/// set.
std::vector<Lineup> plain_lineups(const Job& job, const Aim& aim) {
  std::vector<Lineup> lineups{{aim, Rule::random}};
  for (const Rule rule : {Rule::attention, Rule::degree}) {
    lineups.push_back({aim, Rule::listed,
                       cooperation::place_defectors(aim.group.network(), {rule, aim.candidates()},
                                                    job.key("equals"), aim.spared())});
  }
  return lineups;
}

}  // namespace

Blocking find_best_placement(Job& job, const Aim& aim, const RunSettings& run) {
  const network::Network& network = aim.group.network();
  const std::vector<Lineup> lineups = plain_lineups(job, aim);
  const auto batches = trial_batches(job, run, count_of(aim.steps, "step"), aim.commits());
  std::vector<Stage> stages = threshold_stages(lineups, batches);
  stages.push_back(best_set_stage(aim));
  job.plan(stages, network.bytes(), 1e4 + 50 * static_cast<double>(network.nodes()),
           "Use fewer --replicas or a smaller group.");

  const auto searches = search_thresholds(lineups, batches, job.executor());
  const std::size_t better = searches[2].highest() < searches[1].highest() ? 2 : 1;
  const std::size_t known = searches[better].highest();
  const cooperation::Batches confirming(
      std::max(batches.replicas(), run.replicas ? 0 : replicas_to_confirm(network.nodes())),
      aim.commits() ? 1 : cooperation::word_lanes, batches.count());
  auto best = find_best_set(aim, lineups[better].first(known).listed,
                            searches[better].trials().at(known), confirming, job.executor());
  std::ranges::sort(best.members);

  std::vector<Placed> all{{Rule::best, best.members.size(), best.trials}};
  for (const auto& [rule, k] :
       {std::pair{Rule::attention, 1}, {Rule::degree, 2}, {Rule::random, 0}}) {
    all.push_back({rule, searches[k].highest(), searches[k].trials()});
  }
  const std::vector<std::string> names = names_of(network, best.members);
  put_placements(job, aim, all);
  job.put(aim.commits() ? "/committed/names" : "/threshold/defector_names", names);
  say_placements(job, aim, all, names, best.exhaustive,
                 (names.size() < known ? confirming : batches).replicas());
  return {network.nodes(), names.size(), all[0].lowest(), names.size()};
}

}  // namespace crowdspin::studies
