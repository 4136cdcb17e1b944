#include "crowdspin/studies/trace.hpp"

#include "studies/common/ensemble.hpp"
#include "studies/trace/first_movers.hpp"
#include "studies/trace/plan.hpp"
#include "studies/trace/results.hpp"
#include "studies/trace/waits.hpp"

namespace crowdspin::studies {
namespace {

using cooperation::TracePlan;
using cooperation::TraceRun;

/// A member's place in the order hangs on who defects around it, so where runs are short they are
/// spread over many more draws than their lanes call for.
cooperation::Batches trace_batches(RunSettings runs, const TracePlan& plan, bool varies) {
  constexpr std::uint64_t steps_in_all = 40'000'000;
  if (varies && plan.join_order && !runs.batches && !runs.replicas) {
    runs.batches = std::min<std::uint64_t>(steps_in_all / plan.ramp.steps, 512);
  }
  return runs.batches_for(1, 2048, varies);
}

/// Of the exact method, which updates every state at every step, and on a ramp its rates too.
double exact_trace_seconds(const cooperation::Clique& clique, const cooperation::Ramp& ramp) {
  return (ramp.slope() == 0 ? 5e-10 : 2e-9) * static_cast<double>(clique.size + 20) *
         static_cast<double>(ramp.steps);
}

}  // namespace

void TraceSettings::declare(settings::Set& set) {
  set.add("temperatures", temperatures,
          "One level of turmoil, or FIRST,LAST for a straight ramp over the run. With --turmoil, "
          "the T at its level 0 and at its top. With --method splitting, any grid")
      .shown_as("T[,T]")
      .above(0)
      .at_most(1e9);
  set.add("method", method,
          {{"metropolis", Method::metropolis},
           {"exact", Method::exact},
           {"splitting", Method::splitting}},
          "Sample runs, or only solve a clique's chain; small cliques get both by default. "
          "splitting gives the wait for bursts that are too rare for runs to show");
  runs.declare(set, "2,048. For splitting they are independent estimates, 16 to 256 as needed");
  set.add("points", points, "Moments at which cooperation is stored").within(1, 1e7);
  set.add("burst-share", burst_share,
          "The burst has come when this share of the conditional cooperators first cooperates")
      .above(0)
      .at_most(1);
  set.add("per-node", per_node, auto_yes_no(),
          "Store the order in which nodes and communities join; auto does up to 10,000 nodes");
  defectors.declare(set);
  model.declare(set);
}

void TraceSettings::refuse_idle(const settings::Given& given) const {
  DefectorSettings::refuse_idle(given);
  if (method == Method::exact) given.refuse({"per-node"}, "to --method exact");
  if (method == Method::splitting) {
    given.refuse({"per-node", "points", "batches"}, "to --method splitting");
  }
}

tasks::Results run(const Population& population, const TraceSettings& settings,
                   tasks::Executor& executor) {
  Job job(settings, executor, trace_datasets());
  const auto ensemble = make_ensemble(job, population, settings.model, settings.defectors);
  if (settings.temperatures.empty() && !population.turmoil) {
    throw InputError("--temperatures is needed, or else a --turmoil table.");
  }
  if (settings.method == Method::splitting) {
    study_waits(job, ensemble, settings);
    return job.finish();
  }
  const TracePlan plan = plan_trace(population, settings);
  const std::uint64_t steps = plan.ramp.steps;
  const bool sampled = settings.method == Method::metropolis;
  auto clique = sampled ? ensemble.as_clique() : require_clique(job, ensemble);
  constexpr double cheap_seconds = 2;
  if (sampled && clique && exact_trace_seconds(*clique, plan.ramp) > cheap_seconds) clique.reset();

  const auto batches = trace_batches(settings.runs, plan, ensemble.varies());
  const auto points = static_cast<double>(plan.points);
  const double ranked = plan.join_order ? static_cast<double>(ensemble.network().nodes()) : 0;
  const Stage sampling{
      .name = "metropolis",
      .tasks = batches.count(),
      .task_seconds = 2 * ensemble.batch_seconds(steps),
      .task_bytes = ensemble.batch_bytes() + 12 * points + 8 * ranked * cooperation::word_lanes,
      .row_bytes = 12 * points + 8 * (ranked + cooperation::word_lanes)};
  const Stage solving{.name = "exact",
                      .task_seconds = clique ? exact_trace_seconds(*clique, plan.ramp) : 0,
                      .task_bytes = 200 * static_cast<double>(ensemble.network().nodes()),
                      .row_bytes = 16 * points};
  std::vector<Stage> stages;
  if (sampled) stages.push_back(sampling);
  if (plan.join_order) plan_parts(stages, ensemble, population.communities);
  if (clique) stages.push_back(solving);
  job.plan(stages, ensemble.network().bytes() + (sampled ? sampling.result_bytes() : 0),
           120 * points + 64 * ranked + 8 * static_cast<double>(batches.replicas()),
           "Use fewer --replicas or --points, or a smaller --network.");

  put_trace_plan(job, plan, population.turmoil);
  if (sampled) {
    const auto run_batch = [&](Task& task) {
      auto& state = task.state([&] {
        const auto group = ensemble.group(task.index());
        return cooperation::BatchRun<TraceRun>{
            group,
            TraceRun(*group, plan, batches.size(task.index()), ensemble.run_key(task.index()))};
      });
      return cooperation::finish_run(task, state.run, steps);
    };
    const auto tallies = job.run(sampling, run_batch).rows;
    put_sampled_trace(job, plan, batches, tallies);
    if (plan.join_order) {
      const std::vector<Parts> all = put_parts(job, ensemble, population.communities);
      for (const Parts& parts : all) put_join_order(job, parts, all[0].names, batches, tallies);
    }
  }
  if (clique) {
    const auto solve = [&, solved = *clique](Task& task) {
      return cooperation::finish_run(
          task, task.state([&] { return cooperation::ExactTrace(solved, plan); }), steps);
    };
    put_exact_trace(job, plan, *clique, job.run(solving, solve).rows[0], !sampled);
  }
  return job.finish();
}

}  // namespace crowdspin::studies
