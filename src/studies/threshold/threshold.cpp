#include "crowdspin/studies/threshold.hpp"

#include <algorithm>

#include "crowdspin/core/text.hpp"
#include "studies/common/columns.hpp"
#include "studies/common/ensemble.hpp"
#include "studies/threshold/methods.hpp"

namespace crowdspin::studies {
namespace {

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

void say_blocking(Job& job, std::span<const Blocking> found) {
  constexpr std::size_t first_listed = 8;
  job.say("The fewest unconditional defectors that prevent a burst:");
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
  if (population && population->defectors) {
    throw InputError(
        "--nodes: this command places the defectors itself. Remove the defector column.");
  }
  if (population) return {make_ensemble(job, *population, settings.model)};
  std::vector<cooperation::Ensemble> cliques;
  cliques.reserve(settings.sizes.size());
  for (const std::size_t size : settings.sizes) {
    cliques.emplace_back(std::make_shared<const network::Network>(network::Network::clique(size)),
                         std::nullopt, cooperation::Traits{}, settings.model,
                         job.key("cooperation").child(size));
  }
  return cliques;
}

}  // namespace

void ThresholdSettings::declare(settings::Set& set) {
  set.add("sizes", sizes, "Sizes of cliques").within(2, 1e6);
  set.add("method", method, {{"metropolis", Method::metropolis}, {"exact", Method::exact}},
          "By default exact for cliques, and metropolis for the rest");
  runs.declare(set, "16");
  model.declare(set);
}

void ThresholdSettings::refuse_idle(const settings::Given& given) const {
  given.at_most_one({"sizes", "network"});
  if (!sizes.empty()) given.refuse({"placement"}, "to --sizes");
}

tasks::Results run(const std::optional<Population>& population, const ThresholdSettings& settings,
                   tasks::Executor& executor) {
  Job job(settings, executor, threshold_datasets());
  const std::vector<cooperation::Ensemble> groups = groups_to_judge(job, population, settings);
  const bool exact =
      settings.method ? settings.method == Method::exact : groups[0].as_clique().has_value();
  std::vector<Blocking> found;
  if (exact) {
    job.given().refuse({"steps"}, "to --method exact, which judges in equilibrium");
    require_clique(job, groups[0]);
    job.say("Exact, in equilibrium.");
    found = solve_thresholds(job, groups);
  } else {
    found = sample_thresholds(job, groups, settings.model.placement, settings.runs);
  }
  put_blocking(job, found);
  say_blocking(job, found);
  const double mean_field = std::max(settings.model.values.critical_share(), 0.0);
  job.put("/threshold/method", exact ? "exact" : "metropolis");
  job.put("/threshold/mean_field_share", mean_field);
  job.say("The mean field has p_c = {:.3f}.", mean_field);
  return job.finish();
}

}  // namespace crowdspin::studies
