#include "crowdspin/studies/threshold.hpp"

#include <algorithm>
#include <numeric>

#include "crowdspin/core/text.hpp"
#include "studies/common/columns.hpp"
#include "studies/common/ensemble.hpp"
#include "studies/common/parts.hpp"
#include "studies/threshold/best.hpp"

namespace crowdspin::studies {
namespace {

using cooperation::Placement;

void put_blocking(Job& job, const std::vector<Blocking>& found) {
  Columns columns(job, "/threshold", found);
  columns.numbers("size", &Blocking::size);
  const auto put = [&](const std::string& suffix, std::size_t Blocking::*count) {
    columns.numbers("min_blocking_defectors" + suffix, count);
    columns.numbers("critical_share" + suffix,
                    [&](const Blocking& row) { return row.share(row.*count); });
  };
  put("", &Blocking::defectors);
  put("_low", &Blocking::lowest);
  put("_high", &Blocking::highest);
}

void say_blocking(Job& job, std::span<const Blocking> found, std::string_view who) {
  constexpr std::size_t first_listed = 8;
  job.say("The fewest unconditional defectors that prevent a burst, {}:", who);
  for (std::size_t index = 0; index < found.size(); ++index) {
    if (index >= first_listed && index + 1 < found.size()) {
      if (index == first_listed) job.say("  ...");
      continue;
    }
    const Blocking& row = found[index];
    const std::string range =
        fmt::format(" (from {:.3f} to {:.3f})", row.share(row.lowest), row.share(row.highest));
    job.say("  {} of {}, so p_c = {:.3f}{}", with_commas(row.defectors), with_commas(row.size),
            row.share(row.defectors), row.lowest < row.highest ? range : "");
  }
}

std::vector<cooperation::Ensemble> groups_to_judge(Job& job,
                                                   const std::optional<Population>& population,
                                                   const ThresholdSettings& settings) {
  if (population.has_value() != settings.sizes.empty()) {
    throw InputError("Give --sizes for cliques, such as 3:100:1, or else a --network.");
  }
  if (population && population->defectors && !settings.commit_at) {
    throw InputError(
        "--nodes: this command places the defectors itself. Remove the defector column.");
  }
  if (population) {
    Population judged = *population;
    if (settings.searches() && judged.generator && judged.generator->is_random()) {
      job.say("A best set belongs to one network, so only the first draw is searched.");
      judged.generator.reset();
    }
    return {make_ensemble(job, judged, settings.model)};
  }
  std::vector<cooperation::Ensemble> cliques;
  cliques.reserve(settings.sizes.size());
  for (const std::size_t size : settings.sizes) {
    cliques.emplace_back(std::make_shared<const network::Network>(network::Network::clique(size)),
                         std::nullopt, cooperation::Traits{}, settings.model,
                         job.key("cooperation").child(size));
  }
  return cliques;
}

void find_committed(Job& job, const cooperation::Aim& aim, const RunSettings& run) {
  const double temperature = aim.commit_temperature.value();
  const auto nodes = static_cast<double>(aim.group.network().nodes());
  const double ceiling =
      aim.group.model().burst_ceiling(static_cast<double>(aim.defectors.size()) / nodes);
  if (temperature >= ceiling) {
    throw InputError(
        "--commit-at: from T = {:.4g} on, cooperation is noise and no burst. Give less.", ceiling);
  }
  if (aim.plan({}).ensemble.group(0)->members.empty()) {
    throw InputError(
        "--commit-at: this group can never burst, since every member is a defector or senses "
        "nobody.");
  }
  job.put("/network/defectors", aim.defectors.size());
  job.put("/committed/temperature", temperature);
  job.put("/committed/count", find_best_placement(job, aim, run).defectors);
}

}  // namespace

void ThresholdSettings::declare(settings::Set& set) {
  set.add("sizes", sizes, "Sizes of cliques").within(2, 1e6);
  set.add("method", method, {{"metropolis", Method::metropolis}, {"exact", Method::exact}},
          "By default exact for cliques, and metropolis for the rest");
  set.add("commit-at", commit_at,
          "Find instead the fewest committed cooperators that set off a burst at this turmoil, and "
          "who they are")
      .shown_as("T")
      .above(0)
      .at_most(1e9);
  runs.declare(set, "16, or 1,024 with --commit-at");
  model.declare(set, true);
}

void ThresholdSettings::refuse_idle(const settings::Given& given) const {
  given.at_most_one({"sizes", "network"});
  if (!sizes.empty()) given.refuse({"placement", "commit-at"}, "to --sizes");
  if (commit_at && method == Method::exact) given.refuse({"commit-at"}, "to --method exact");
  if (commit_at && model.placement != Placement::Rule::best) {
    given.refuse({"placement"}, "to --commit-at, which compares all placements");
  }
}

tasks::Results run(const std::optional<Population>& population, const ThresholdSettings& settings,
                   tasks::Executor& executor) {
  Job job(settings, executor, threshold_datasets());
  const std::vector<cooperation::Ensemble> groups = groups_to_judge(job, population, settings);
  const Placement::Rule rule = settings.model.placement;
  cooperation::Aim aim{groups[0], settings.runs.steps_for(groups[0].network().nodes()),
                       settings.commit_at};
  if (population && settings.commit_at) {
    aim.defectors = population->defectors.value_or(aim.defectors);
    find_committed(job, aim, settings.runs);
    return job.finish();
  }
  const bool exact =
      settings.method ? settings.method == Method::exact : groups[0].as_clique().has_value();
  std::vector<Blocking> found;
  if (exact) {
    job.given().refuse({"steps"}, "to --method exact, which judges in equilibrium");
    // Wherever defectors are placed in a clique, it is the same group.
    require_clique(job, groups[0], rule == Placement::Rule::best);
    job.say("Exact, in equilibrium.");
    found = solve_thresholds(job, groups);
    say_blocking(job, found, "whoever they are");
    if (rule == Placement::Rule::best) {
      std::vector<network::Node> any(found[0].defectors);
      std::iota(any.begin(), any.end(), 0);
      job.put("/threshold/defector_names", names_of(groups[0].network(), any));
    }
  } else if (rule == Placement::Rule::best) {
    found = {find_best_placement(job, aim, settings.runs)};
  } else {
    found = sample_thresholds(job, groups, rule, settings.runs);
    say_blocking(job, found, describe_placement(rule));
    if (!groups[0].as_clique())
      job.say("Fewer may do if they are well chosen: see --placement best.");
  }
  put_blocking(job, found);
  job.put("/threshold/placement", placement_name(rule));
  const double mean_field = std::max(settings.model.values.critical_share(), 0.0);
  job.put("/threshold/method", exact ? "exact" : "metropolis");
  job.put("/threshold/mean_field_share", mean_field);
  job.say("The mean field has p_c = {:.3f}.", mean_field);
  return job.finish();
}

}  // namespace crowdspin::studies
