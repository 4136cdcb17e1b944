#include "crowdspin/studies/maxent.hpp"

#include "crowdspin/core/collect.hpp"
#include "crowdspin/maxent/held_out.hpp"
#include "studies/common/series.hpp"
#include "studies/maxent/study.hpp"

namespace crowdspin::studies {
namespace {

using maxent::Solver;

void plan_maxent(Job& job, const MaxentStudy& study) {
  std::vector<Stage> stages = penalty_stages(study);
  stages.push_back(study.fit_stage("fit", study.solver));
  if (!study.settings.fit_only) {
    append(stages, {bootstrap_stage(study), entropy_stage(study.size())});
    append(stages, model_choice_stages(study));
    append(stages, heat_stages(study));
    append(stages, maxent_description_stages(study));
  }
  if (study.settings.draws > 0) stages.push_back(draw_stage(study.size(), study.settings.draws));
  const auto n = static_cast<double>(study.size());
  const double output = (8 * n + 36) * static_cast<double>(study.spins.length()) + 32 * n * n;
  job.plan(
      stages, 2 * output, output,
      "Use --until fit, a smaller --bootstrap or --draws, or fewer spins with --columns or --top.");
}

}  // namespace

void MaxentSettings::declare(settings::Set& set) {
  set.add("threshold", threshold,
          "For input that is not binary: a spin is up above its channel's mean or median, or above "
          "a number")
      .shown_as("mean|median|X");
  set.add("model", k_pairwise, {{"pairwise", false}, {"k-pairwise", true}},
          "k-pairwise also fits how often each number of spins is up");
  settings::Choices<std::optional<Solver>> solvers{{"auto", std::nullopt}};
  for (const Solver choice :
       {Solver::newton, Solver::coordinate, Solver::pseudolikelihood, Solver::monte_carlo}) {
    solvers.emplace_back(name_of(choice), choice);
  }
  set.add("solver", solver, solvers, "auto is newton up to 28 spins and monte-carlo beyond");
  set.add("penalty", penalty,
          "The ridge on the mean log-likelihood; by default 0 where an exact finite fit exists, "
          "and otherwise 1/samples")
      .within(0, 1e6);
  set.add("choose-penalty", choose_penalty,
          "Choose a further ridge on the couplings on held-out blocks of time, as is done by "
          "default where samples are few");
  set.add("tolerance", tolerance, "The largest error in a moment that an exact solver leaves")
      .within(1e-12, 1e-3);
  set.add("max-iterations", max_iterations, "By default the solver's own limit").at_least(1);
  set.add("until", fit_only, {{"fit", true}, {"all", false}}, "fit stops after the parameters");
  set.add("bootstrap", bootstrap,
          "Block-bootstrap replicates for the parameters' errors; 0 for none")
      .within(0, 1e6);
  set.add("block-length", block_length,
          "Of the bootstrap; by default from the spins' autocorrelation");
  set.add("temperatures", temperatures, "Of the heat capacity").above(0);
  set.add("replicas", replicas, "Independent runs of the heat capacity, beyond 28 spins")
      .within(3, 1e6);
  set.add("sweeps", sweeps, "The length of each of those runs").within(100, 1e12);
  set.add("subsets", subsets, "Random subsets of spins to refit, of each size; 0 for none")
      .within(0, 1e5);
  set.add("controls", controls,
          "Replicates of the shifted and traded controls, for the interval of the drive's share; "
          "by default 20 up to 16 spins and 6 beyond, and 0 for no controls")
      .within(0, 1e4);
  set.add("folds", folds,
          "How many fifths of the record are held out in turn, to choose the model and the "
          "penalty; by default 5 up to 20 spins and 1 beyond, and 0 for none")
      .within(0, maxent::Folds::count);
  set.add("draws", draws, "Samples to draw from the model").within(0, 1e8);
}

void MaxentSettings::refuse_idle(const settings::Given& given) const {
  if (fit_only) {
    given.refuse(
        {"bootstrap", "block-length", "temperatures", "replicas", "sweeps", "subsets", "controls"},
        "with --until fit");
  }
  if (bootstrap == 0 && controls == 0U)
    given.refuse({"block-length"}, "with --bootstrap 0 and --controls 0");
  if (folds == 0U) given.refuse({"choose-penalty"}, "with --folds 0");
  if (penalty) given.refuse({"choose-penalty"}, "with --penalty");
  if (controls == 1U) throw InputError("--controls: an interval needs at least 2 replicates.");
  if (bootstrap == 1) throw InputError("--bootstrap: an error needs at least 2 replicates.");
}

tasks::Results run(Series series, const MaxentSettings& settings, tasks::Executor& executor) {
  Job job(settings, executor, maxent_datasets());
  check_series(series);
  MaxentStudy study(job, settings, std::move(series));
  plan_maxent(job, study);
  const maxent::Fit fit = fit_model(job, study);
  if (!fit.converged() && (!settings.fit_only || settings.draws > 0)) {
    job.say(
        "So it has no errors, entropy, heat capacity, checks, landscape or samples, which would be "
        "wrong.");
  } else if (!settings.fit_only) {
    if (settings.bootstrap > 0) estimate_errors(job, study, fit);
    put_likelihood(job, fit.model, normalize_model(job, fit.model), study.spins);
    compare_models(job, study, fit);
    describe_heat_capacity(job, study, fit);
    describe_predictions(job, study, fit.model);
    describe_landscape(job, study, fit.model);
  }
  if (fit.converged()) draw_samples(job, fit.model, settings.draws);
  put_series(job, std::move(study.series));
  return job.finish();
}

}  // namespace crowdspin::studies
