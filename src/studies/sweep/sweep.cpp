#include "crowdspin/studies/sweep.hpp"

#include "crowdspin/cooperation/rarities.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/network/communities.hpp"
#include "studies/common/ensemble.hpp"
#include "studies/common/estimates.hpp"
#include "studies/sweep/cliques.hpp"
#include "studies/sweep/results.hpp"

namespace crowdspin::studies {
namespace {

using cooperation::ExactSweeps;

double sweep_output_bytes(const SweepPlan& plan, bool by_node) {
  const std::size_t curves = 16 + (by_node ? 6 * plan.ensemble.network().nodes() : 0);
  return static_cast<double>(sizeof(double) * curves * plan.temperatures.size());
}

void solve_sweep(Job& job, const SweepSettings& settings, const SweepPlan& plan,
                 std::vector<Stage> stages) {
  const ExactSweeps sweep{{require_clique(job, plan.ensemble)}, settings.temperatures, plan.steps};
  stages.insert(stages.begin(), sweep.stage("exact"));
  job.say("Exact means over the second half of {}, at {}.", count_of(plan.steps, "step"),
          count_of(settings.temperatures.size(), "temperature"));
  job.plan(stages, 0, sweep_output_bytes(plan, false), "Use fewer --temperatures.");
  put_sweep(job, plan, sweep.run(job.executor(), "exact")[0], true);
}

void sample_sweep(Job& job, const SweepSettings& settings, const SweepPlan& plan,
                  const Communities& communities, std::vector<Stage> stages) {
  const network::Network& network = plan.ensemble.network();
  const std::size_t count = settings.temperatures.size();
  const auto batches = settings.runs.batches_for(
      count, cooperation::default_replicas(count, plan.steps, network.nodes()),
      plan.ensemble.varies());
  const bool cheap =
      network.nodes() <= 10'000 && network.nodes() * count * batches.count() <= 25'000'000;
  const Sweeps sweep{{plan},
                     batches,
                     settings.per_node.value_or(cheap),
                     plan.ensemble.may_miss_hub(batches.count())};
  if (!settings.per_node && !cheap && !communities.names.empty()) {
    job.note("Cooperation by community is left out of a sweep this large. Add --per-node yes.");
  }
  job.say("Metropolis: {} at each of {}, with {}.", count_of(plan.steps, "step"),
          count_of(count, "temperature"), describe_batches(batches));

  if (sweep.by_node) plan_parts(stages, plan.ensemble, communities);
  stages.insert(stages.begin(), sweep.stage("metropolis"));
  const double output = sweep_output_bytes(plan, sweep.by_node);
  job.plan(stages, network.bytes() + 2 * output, output,
           "Use fewer --replicas or --temperatures, a smaller --network, or --per-node no.");

  const auto tallies = std::move(sweep.run(job.executor(), "metropolis")[0]);
  job.put("/sweep/replicas", batches.replicas());
  job.put("/sweep/batches", batches.count());
  const auto rarities = find_rarities(sweep, tallies, job.executor());
  put_sweep(job, plan, sweep.summarize(0, tallies, rarities), false);
  if (!sweep.by_node) return;
  for (const Parts& parts : put_parts(job, plan.ensemble, communities)) {
    put_cooperation_by_part(job, sweep, tallies, parts, rarities);
  }
}

}  // namespace

void SweepSettings::declare(settings::Set& set) {
  set.add("temperatures", temperatures, "Levels of turmoil T").above(0).at_most(1e9);
  set.add("method", method, {{"metropolis", Method::metropolis}, {"exact", Method::exact}},
          "Sample, or solve a clique's chain");
  runs.declare(set, "32, and more for short runs or few temperatures");
  set.add("per-node", per_node, auto_yes_no(),
          "Store the cooperation of each node and community; auto does up to 10,000 nodes");
  set.add("compare-cliques", compare_cliques, "Cliques to solve exactly and show beside the result")
      .shown_as("SIZE[:DEFECTORS],...")
      .comma_separated();
  defectors.declare(set);
  model.declare(set);
}

void SweepSettings::refuse_idle(const settings::Given& given) const {
  DefectorSettings::refuse_idle(given);
  if (method == Method::exact) given.refuse({"per-node"}, "to --method exact");
}

tasks::Results run(const Population& population, const SweepSettings& settings,
                   tasks::Executor& executor) {
  Job job(settings, executor, sweep_datasets());
  const ExactSweeps compared{parse_cliques(settings.compare_cliques, settings.model),
                             settings.temperatures, settings.runs.steps};
  std::vector<Stage> later;
  if (!compared.cliques.empty()) later.push_back(compared.stage("cliques"));

  const SweepPlan plan{make_ensemble(job, population, settings.model, settings.defectors),
                       settings.temperatures, settings.runs.steps_for(population.network->nodes())};
  if (settings.method == Method::exact) {
    solve_sweep(job, settings, plan, later);
  } else {
    sample_sweep(job, settings, plan, population.communities, later);
  }
  if (!later.empty()) put_compared_cliques(job, compared, compared.run(executor, "cliques"));
  return job.finish();
}

}  // namespace crowdspin::studies
