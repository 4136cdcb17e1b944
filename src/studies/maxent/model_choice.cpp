// What held-out blocks of time decide: the penalty, and the kind of model.

#include <numbers>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/maxent/held_out.hpp"
#include "studies/maxent/study.hpp"

namespace crowdspin::studies {
namespace {

using maxent::Fit;
using maxent::Folds;
using maxent::Model;
using maxent::Solver;

/// Up to here an exact fit takes milliseconds.
constexpr std::size_t most_quickly_fitted = 20;
constexpr double training_share = 1 - 1.0 / Folds::count;
constexpr std::size_t held_out_visits = 400'000;

std::size_t fold_count(const MaxentStudy& study) {
  if (study.patterns().samples() < Folds::fewest_samples) return 0;
  return study.settings.folds.value_or(study.size() <= most_quickly_fitted ? Folds::count : 1);
}

std::vector<maxent::Patterns> training_sets(const Folds& folds, std::size_t count) {
  std::vector<maxent::Patterns> sets;
  for (std::size_t fold = 0; fold < count; ++fold) sets.push_back(folds.training(fold));
  return sets;
}

bool chooses_penalty(const MaxentStudy& study) {
  if (study.settings.choose_penalty) return true;
  const auto parameters = static_cast<double>(maxent::parameter_count(study.size()));
  return !study.settings.penalty && fold_count(study) > 0 &&
         std::min(study.patterns().samples() / 2, study.independent_samples) < parameters;
}

Solver penalty_solver(const MaxentStudy& study) {
  return study.size() <= most_quickly_fitted ? Solver::newton : Solver::pseudolikelihood;
}

Stage penalty_stage(const MaxentStudy& study, std::size_t step) {
  Stage stage = study.fit_stage(fmt::format("penalty-{}", step), penalty_solver(study));
  stage.tasks = fold_count(study);
  stage.task_seconds /= 3;
  return stage;
}

double held_out_score(const Folds& folds, const std::vector<Fit>& fits) {
  std::vector<double> scores;
  for (std::size_t fold = 0; fold < fits.size(); ++fold) {
    const Model& model = fits[fold].model;
    scores.push_back(
        is_exact(fits[fold].solver)
            ? mean(folds.log_likelihoods(fold, model, exact_normalization(model).log_partition))
            : log_pseudolikelihood(model, folds.held_out(fold)));
  }
  return mean(scores);
}

/// ln Z of each fold's pairwise model and then of its K-pairwise one.
std::vector<maxent::Normalization> normalize_folds(Job& job, const Stage& stage,
                                                   const std::vector<Model>& models) {
  if (models.front().spins <= maxent::max_exact_spins) {
    return job.run(stage, [&](Task& task) { return exact_normalization(models[task.index()]); })
        .rows;
  }
  const auto found = finish_with_pauses(job, stage, [&](std::size_t index) {
    return maxent::Survey(models[index], held_out_visits, held_out_visits / 2,
                          job.key("held-out-sums").child(index));
  });
  std::vector<maxent::Normalization> sums = each(found, &maxent::Findings::normalization);
  for (std::size_t plain = 0; plain < models.size(); plain += 2) {
    const std::size_t rich = plain + 1;
    sums[rich] = {sums[plain].log_partition +
                  log_partition_ratio(models[plain], found[plain].draws.patterns(), models[rich],
                                      found[rich].draws.patterns())};
  }
  return sums;
}

void put_choice(Job& job, const std::vector<maxent::HeldOutScore>& scores) {
  const auto in_bits = [](double nats) { return nats / std::numbers::ln2; };
  const maxent::ModelChoice choice = choose_model(scores);
  const std::vector likelihood =
      each(scores, [&](const auto& score) { return in_bits(mean(score.blocks)); });
  const std::vector gain = each(choice.gain, in_bits);
  const std::vector error = each(choice.gain_error, in_bits);
  job.put("/held_out/model",
          std::vector<std::string>(maxent::model_names.begin(), maxent::model_names.end()));
  job.put("/held_out/log_likelihood", likelihood);
  job.put("/held_out/gain", gain);
  job.put("/held_out/gain_error", error);
  job.put("/held_out/chosen", maxent::model_names[choice.chosen]);
  job.say("Held-out blocks of time favour the {} model. The log-likelihood, in bits a sample:",
          maxent::model_names[choice.chosen]);
  job.say("  {}: {:.4f}", maxent::model_names[0], likelihood[0]);
  for (std::size_t model = 1; model < scores.size(); ++model) {
    job.say("  {}: {}", maxent::model_names[model],
            is_missing(likelihood[model])
                ? "left out, as its fit did not converge"
                : fmt::format("{:.4f}, a gain of {:+.4f} with a standard error of {:.4f}",
                              likelihood[model], gain[model], error[model]));
  }
}

}  // namespace

std::vector<Stage> penalty_stages(const MaxentStudy& study) {
  std::vector<Stage> stages;
  for (std::size_t step = 1; chooses_penalty(study) && step <= 5; ++step)
    stages.push_back(penalty_stage(study, step));
  return stages;
}

// From a penalty that leaves hardly any coupling, down for as long as the held-out score rises.
double choose_coupling_penalty(Job& job, const MaxentStudy& study) {
  if (!chooses_penalty(study)) return 0;
  const Folds folds(study.spins);
  const std::vector<maxent::Patterns> training = training_sets(folds, fold_count(study));
  const double least = 1 / study.patterns().samples();
  std::vector<double> penalties;
  std::vector<double> scores;
  std::vector<Fit> fits;
  do {
    const double penalty = penalties.empty() ? 9 : penalties.back() / 3;
    penalties.push_back(penalty < least ? 0 : penalty);
    fits = finish_with_pauses(job, penalty_stage(study, penalties.size()), [&](std::size_t fold) {
      return maxent::Fitter(training[fold],
                            {.solver = penalty_solver(study),
                             .ridge = least / training_share,
                             .coupling_ridge = penalties.back() / training_share,
                             .least_gradient = 0.02},
                            fits.empty() ? std::nullopt : std::optional(fits[fold].model));
    });
    scores.push_back(held_out_score(folds, fits) / std::numbers::ln2);
  } while (penalties.back() > 0 && scores.back() == std::ranges::max(scores));
  const double best = penalties[std::ranges::max_element(scores) - scores.begin()];
  job.put("/held_out/penalty", penalties);
  job.put("/held_out/penalty_score", scores);
  job.say("{}eld-out blocks of time chose a further ridge of {:.2g} on the couplings.",
          study.settings.choose_penalty ? "H" : "The samples are few for so many parameters, so h",
          best);
  return best;
}

std::vector<Stage> model_choice_stages(const MaxentStudy& study) {
  const std::size_t folds = fold_count(study);
  if (folds == 0) return {};
  const Solver solver = study.is_enumerable() ? Solver::newton : Solver::monte_carlo;
  Stage pairwise = study.fit_stage("held-out-pairwise", solver);
  pairwise.tasks = folds;
  Stage richer = pairwise;
  richer.name = "held-out-k-pairwise";
  if (study.is_enumerable()) richer.task_seconds *= 13;  // The strata that a block of states has.
  return {pairwise, richer,
          normalization_stage("held-out-sums", study.size(), 2 * folds, held_out_visits)};
}

void compare_models(Job& job, const MaxentStudy& study, const Fit& fit) {
  const std::vector<Stage> stages = model_choice_stages(study);
  if (stages.empty()) return;
  const Folds folds(study.spins);
  const std::vector<maxent::Patterns> training = training_sets(folds, fold_count(study));
  const auto fitter = [&](std::size_t fold, const std::optional<Model>& pairwise) {
    maxent::FitSettings settings = study.settings_like(fit, training_share);
    settings.solver = study.is_enumerable() ? Solver::newton : Solver::monte_carlo;
    settings.with_potential = pairwise.has_value();
    settings.key = job.key(pairwise ? "held-out-k-pairwise" : "held-out-pairwise").child(fold);
    return maxent::Fitter(training[fold], settings, pairwise);
  };
  // The data's own fit would be a quicker start, but it has seen the held-out blocks.
  const auto plain = finish_with_pauses(
      job, stages[0], [&](std::size_t fold) { return fitter(fold, std::nullopt); });
  const auto rich = finish_with_pauses(
      job, stages[1], [&](std::size_t fold) { return fitter(fold, plain[fold].model); });
  std::vector<Model> models;
  for (std::size_t fold = 0; fold < training.size(); ++fold)
    append(models, {plain[fold].model, rich[fold].model});
  const std::vector<maxent::Normalization> sums = normalize_folds(job, stages[2], models);

  std::vector<maxent::HeldOutScore> scores(maxent::model_names.size());
  for (std::size_t fold = 0; fold < training.size(); ++fold) {
    const auto [independent, log_partition] = independent_spins(training[fold]);
    append(scores[0].blocks, folds.log_likelihoods(fold, independent, log_partition));
    for (const std::size_t kind : {0, 1}) {
      const maxent::Normalization& sum = sums[2 * fold + kind];
      const Fit& fitted = (kind == 0 ? plain : rich)[fold];
      maxent::HeldOutScore& score = scores[1 + kind];
      append(score.blocks, folds.log_likelihoods(fold, fitted.model,
                                                 fitted.converged() ? sum.log_partition : missing));
      score.shared_error = std::hypot(
          score.shared_error, sum.log_partition_error / static_cast<double>(training.size()));
    }
  }
  put_choice(job, scores);
}

}  // namespace crowdspin::studies
