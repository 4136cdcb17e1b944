#include "crowdspin/studies/trace.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/text.hpp"
#include "studies/common/ensemble.hpp"
#include "studies/trace/results.hpp"

namespace crowdspin::studies {
namespace {

using cooperation::TracePlan;
using cooperation::TraceRun;

cooperation::Ramp ramp_through(const std::vector<double>& temperatures, std::uint64_t steps) {
  const cooperation::Ramp grid{temperatures.front(), temperatures.back(), temperatures.size()};
  for (std::size_t t = 0; t < temperatures.size(); ++t) {
    if (std::abs(grid.at(t) - temperatures[t]) > 1e-6 * temperatures[t]) {
      throw InputError("--temperatures: a ramp is straight. Give one temperature, or FIRST,LAST.");
    }
  }
  return {grid.first, grid.last, steps};
}

/// Of the exact method, which updates every state at every step, and on a ramp its rates too.
double exact_trace_seconds(const cooperation::Clique& clique, const cooperation::Ramp& ramp) {
  return (ramp.slope() == 0 ? 5e-10 : 2e-9) * static_cast<double>(clique.size + 20) *
         static_cast<double>(ramp.steps);
}

}  // namespace

void TraceSettings::declare(settings::Set& set) {
  set.add("temperatures", temperatures,
          "One level of turmoil, or FIRST,LAST for a straight ramp over the run")
      .shown_as("T[,T]")
      .required()
      .above(0)
      .at_most(1e9);
  set.add("method", method, {{"metropolis", Method::metropolis}, {"exact", Method::exact}},
          "Sample, or only solve a clique's chain. Small cliques get both by default");
  runs.declare(set, "2,048");
  set.add("points", points, "Moments at which cooperation is stored").within(1, 1e7);
  set.add("burst-share", burst_share,
          "The burst has come when this share of the conditional cooperators first cooperates")
      .above(0)
      .at_most(1);
  defectors.declare(set);
  model.declare(set);
}

tasks::Results run(const Population& population, const TraceSettings& settings,
                   tasks::Executor& executor) {
  Job job(settings, executor, trace_datasets());
  const auto ensemble = make_ensemble(job, population, settings.model, settings.defectors);
  const std::uint64_t steps = settings.runs.steps_for(ensemble.network().nodes());
  const TracePlan plan{ramp_through(settings.temperatures, steps), std::min(settings.points, steps),
                       settings.burst_share};
  const bool sampled = settings.method == Method::metropolis;
  auto clique = sampled ? ensemble.as_clique() : require_clique(job, ensemble);
  constexpr double cheap_seconds = 2;
  if (sampled && clique && exact_trace_seconds(*clique, plan.ramp) > cheap_seconds) clique.reset();

  const auto batches = settings.runs.batches_for(1, 2048, ensemble.varies());
  const auto points = static_cast<double>(plan.points);
  const Stage sampling{.name = "metropolis",
                       .tasks = batches.count(),
                       .task_seconds = 2 * ensemble.batch_seconds(steps),
                       .task_bytes = ensemble.batch_bytes() + 12 * points,
                       .row_bytes = 12 * points + 8.0 * cooperation::word_lanes};
  const Stage solving{.name = "exact",
                      .task_seconds = clique ? exact_trace_seconds(*clique, plan.ramp) : 0,
                      .task_bytes = 200 * static_cast<double>(ensemble.network().nodes()),
                      .row_bytes = 16 * points};
  std::vector<Stage> stages;
  if (sampled) stages.push_back(sampling);
  if (clique) stages.push_back(solving);
  job.plan(stages, ensemble.network().bytes() + (sampled ? sampling.result_bytes() : 0),
           100 * points + 8 * static_cast<double>(batches.replicas()),
           "Use fewer --replicas or --points, or a smaller --network.");

  put_trace_plan(job, plan);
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
    put_sampled_trace(job, plan, batches, job.run(sampling, run_batch).rows);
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
