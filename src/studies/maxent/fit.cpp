#include "crowdspin/core/statistics.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/maxent/checks.hpp"
#include "studies/maxent/study.hpp"

namespace crowdspin::studies {
namespace {

using maxent::Fit;
using maxent::FitSettings;
using maxent::Solver;

Fit run_fit(Job& job, const MaxentStudy& study, std::string name, const FitSettings& settings) {
  return finish_with_pauses(
      job, study.fit_stage(std::move(name), settings.solver),
      [&](std::size_t) { return maxent::Fitter(study.patterns(), settings); })[0];
}

/// Empty if every spin varies and every pair shows all four combinations.
std::string describe_empty_cells(const MaxentStudy& study) {
  const std::vector<maxent::EmptyCell> cells = maxent::empty_cells(study.patterns());
  const auto side = [](bool up) { return up ? "up" : "down"; };
  std::string text;
  for (const auto& cell : std::span(cells).first(std::min<std::size_t>(cells.size(), 3))) {
    text += fmt::format("{}{} is never {}", text.empty() ? "" : "; ",
                        quote(study.series.names[cell.first]), side(cell.first_up));
    if (cell.first == cell.second) continue;
    text += fmt::format(" while {} is {}", quote(study.series.names[cell.second]),
                        side(cell.second_up));
  }
  if (cells.size() > 3) text += fmt::format("; and {} more", with_commas(cells.size() - 3));
  return text.empty() ? text : fmt::format("the data have an empty cell ({})", text);
}

/// Without a ridge where a finite fit exists, which only Newton's method can tell.
Fit fit_with_least_penalty(Job& job, const MaxentStudy& study, FitSettings settings) {
  std::string reason = describe_empty_cells(study);
  if (reason.empty() && settings.with_potential)
    reason = "many K-pairwise models are the same distribution";
  if (study.settings.penalty) {
    settings.ridge = *study.settings.penalty;
    if (settings.ridge == 0 && !reason.empty()) {
      throw InputError("No finite fit exists with --penalty 0, because {}. Leave out --penalty.",
                       reason);
    }
    return run_fit(job, study, "fit", settings);
  }
  std::string stage = "fit";
  if (reason.empty() && settings.solver == Solver::newton) {
    Fit plain = run_fit(job, study, std::exchange(stage, "penalized-fit"), settings);
    if (plain.verdict != maxent::Verdict::unbounded) return plain;
  } else if (reason.empty() && settings.solver == Solver::coordinate) {
    if (run_fit(job, study, "existence", {}).converged())
      return run_fit(job, study, stage, settings);
  } else if (reason.empty()) {
    reason = "only an exact solver can tell whether a finite fit exists without it";
  }
  if (reason.empty()) reason = "the likelihood has no finite maximum without it";
  settings.ridge = 1 / study.patterns().samples();
  job.say("The fit is penalized by a ridge of 1/samples, because {}.", reason);
  return run_fit(job, study, stage, settings);
}

void put_parameters(Job& job, std::size_t spins, std::span<const double> packed,
                    std::string_view suffix) {
  job.put(fmt::format("/maxent/h{}", suffix), packed.first(spins));
  job.put(fmt::format("/maxent/J{}", suffix), maxent::pair_matrix(spins, packed));
}

void put_fit(Job& job, const MaxentStudy& study, const Fit& fit) {
  put_model(job, fit.model);
  job.put("/maxent/solver", name_of(fit.solver));
  job.put("/maxent/verdict", name_of(fit.verdict));
  job.put("/maxent/converged", int{fit.converged()});
  job.put("/maxent/iterations", fit.iterations);
  job.put("/maxent/residual", fit.residual, is_exact(fit.solver) ? "1" : "standard errors");
  job.put("/maxent/penalty", fit.ridge);
  job.put("/maxent/coupling_penalty", fit.coupling_ridge);
  job.put("/maxent/negative_coupling_share", fit.model.negative_coupling_share());
  job.put("/maxent/sample_energy", sample_energies(fit.model, study.spins));

  const std::vector<double> moments = moments_of(study.patterns());
  job.put("/spins/threshold", study.thresholds);
  job.put("/spins/samples", static_cast<std::size_t>(study.patterns().samples()));
  job.put("/spins/transitions", study.spins.transitions());
  job.put("/spins/mean", std::span(moments).first(study.size()));
  job.put("/spins/pair_mean", maxent::pair_matrix(study.size(), moments));
}

/// Sampling would add its own noise to each replicate, so large models use pseudolikelihood.
Solver replicate_solver(const MaxentStudy& study) {
  return is_exact(study.solver) ? Solver::newton : Solver::pseudolikelihood;
}

FitSettings replicate_settings(const MaxentStudy& study, const Fit& fit) {
  FitSettings settings = study.settings_like(fit);
  settings.solver = replicate_solver(study);
  // The last step is then a fifth of a standard error, in all parameters together.
  settings.least_gain = 0.02 / study.patterns().samples();
  settings.least_gradient = 0.02;
  return settings;
}

struct Replicate {
  Replicate(const MaxentStudy& study, const Fit& start, const RandomKey& key)
      : patterns(study.spins.resample(study.block_length, key)),
        fitter(patterns, replicate_settings(study, start), start.model) {}

  bool advance() { return fitter.advance(); }
  [[nodiscard]] const Fit& result() const { return fitter.result(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(fitter);
  }

  maxent::Patterns patterns;
  maxent::Fitter fitter;
};

}  // namespace

void put_model(Job& job, const maxent::Model& model) {
  put_parameters(job, model.spins, model.parameters, "");
  put_parameters(job, model.spins, model.zero_one_parameters(), "_zero_one");
  if (model.has_potential()) job.put("/maxent/V", model.potential());
}

Fit fit_model(Job& job, const MaxentStudy& study) {
  Fit fit = fit_with_least_penalty(job, study,
                                   {.solver = study.solver,
                                    .coupling_ridge = choose_coupling_penalty(job, study),
                                    .with_potential = study.settings.k_pairwise,
                                    .tolerance = study.settings.tolerance,
                                    .independent_samples = study.independent_samples,
                                    .max_iterations = study.settings.max_iterations.value_or(0),
                                    .key = job.key("fit")});
  put_fit(job, study, fit);
  const std::string progress = fmt::format(
      "{} after {}",
      is_exact(fit.solver) ? fmt::format("moments within {:.1e}", fit.residual)
                           : fmt::format("a residual of {:.2g} standard errors", fit.residual),
      count_of(fit.iterations, "iteration"));
  if (fit.converged()) {
    job.say("The {} fit converged: {}.", name_of(fit.solver), progress);
  } else {
    job.say("The {} fit did NOT converge ({}): {}. Raise {}--penalty.", name_of(fit.solver),
            name_of(fit.verdict), progress,
            fit.verdict == maxent::Verdict::iteration_limit ? "--max-iterations or " : "");
  }

  const double ratio =
      job.run({.name = "information", .threads_inside = true},
              [&](Task&) { return multi_information_ratio(fit.model, study.patterns()); })
          .rows[0];
  job.put("/maxent/multi_information_ratio", ratio);
  if (is_missing(ratio)) return fit;
  const bool undersampled =
      10.0 * static_cast<double>(study.patterns().size()) > study.patterns().samples();
  job.say("Multi-information ratio: {:.6f}{}.", ratio,
          undersampled ? " (biased low, as many states are seen only a few times)" : "");
  return fit;
}

Stage bootstrap_stage(const MaxentStudy& study) {
  Stage stage = study.fit_stage("bootstrap", replicate_solver(study));
  stage.tasks = study.settings.bootstrap;
  stage.task_seconds /= 2;
  return stage;
}

void estimate_errors(Job& job, const MaxentStudy& study, const Fit& fit) {
  const std::vector<Fit> replicates =
      finish_with_pauses(job, bootstrap_stage(study), [&](std::size_t replicate) {
        return Replicate(study, fit, job.key("bootstrap").child(replicate));
      });
  std::vector<double> errors;
  std::vector<double> values(replicates.size());
  for (std::size_t k = 0; k < maxent::parameter_count(study.size()); ++k) {
    std::ranges::transform(replicates, values.begin(),
                           [k](const Fit& r) { return r.model.parameters[k]; });
    errors.push_back(standard_deviation(values));
  }
  put_parameters(job, study.size(), errors, "_error");
  job.put("/maxent/block_length", study.block_length);
  job.say("The median standard error of a parameter is {:.2g} ({} in blocks of {}).",
          quantile(errors, 0.5), count_of(replicates.size(), "bootstrap replicate"),
          study.series.describe_length(study.block_length));
  if (const auto failed = std::ranges::count(replicates, false, &Fit::converged); failed > 0) {
    job.note("{} did not converge, so the errors may be too small.",
             count_of(failed, "bootstrap replicate"));
  }
}

}  // namespace crowdspin::studies
