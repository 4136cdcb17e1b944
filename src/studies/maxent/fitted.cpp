// `maxent` with the model of an earlier run.

#include <algorithm>

#include "crowdspin/core/text.hpp"
#include "studies/common/series.hpp"
#include "studies/maxent/study.hpp"

namespace crowdspin::studies {
namespace {

/// Matches channels to the model's spins by name, or by place if they share no name.
void order_like_model(Job& job, Series& series, const std::vector<std::string>& names) {
  if (series.names == names) return;
  const auto place_of = [&](const std::string& name) {
    return static_cast<std::size_t>(std::ranges::find(series.names, name) - series.names.begin());
  };
  const auto is_absent = [&](const std::string& name) {
    return place_of(name) == series.channels();
  };
  if (series.channels() == names.size() && std::ranges::all_of(names, is_absent)) {
    job.say(
        "The input's channels have other names than the model's, and are taken in their order.");
    series.names = names;
    return;
  }
  if (const auto absent = std::ranges::find_if(names, is_absent); absent != names.end()) {
    throw InputError(
        "The model of --fitted has {}, and the input has none named {}. Give the channels the "
        "model's names, with --names if they have none.",
        count_of(names.size(), "spin"), quote(*absent));
  }
  if (series.channels() > names.size()) {
    job.say("Left out, as the model does not have them: {}.",
            count_of(series.channels() - names.size(), "channel"));
  }
  Matrix<double> values(names.size(), series.samples());
  for (std::size_t spin = 0; spin < names.size(); ++spin) {
    std::ranges::copy(series.values.row(place_of(names[spin])), values.row(spin).begin());
  }
  series.values = std::move(values);
  series.names = names;
}

maxent::Spins spins_for_model(Job& job, Series& series, const FittedModel& fitted,
                              const std::string& rule) {
  check_series(series);
  order_like_model(job, series, fitted.names);
  const bool has_own = !rule.empty() || fitted.thresholds.empty();
  const std::vector<double> thresholds =
      has_own ? choose_thresholds(series, rule) : fitted.thresholds;
  maxent::Spins spins = spins_of(series, thresholds);
  const double samples = spins.patterns().samples();
  if (samples == 0) throw InputError("Every sample of the input has a missing value.");
  double up = 0;
  for (std::size_t count = 0; const double seen : spins.patterns().up_counts())
    up += seen * static_cast<double>(count++);
  job.put("/spins/threshold", thresholds);
  job.put("/spins/samples", static_cast<std::size_t>(samples));
  job.say("The input has {}. By {} thresholds, {:.3g}% of its spins are up.",
          count_of(static_cast<std::size_t>(samples), "complete sample"),
          has_own ? "its own" : "the model's",
          100 * up / samples / static_cast<double>(spins.spins()));
  return spins;
}

}  // namespace

tasks::Results run(MaxentData data, const MaxentSettings& settings, tasks::Executor& executor) {
  if (!data.fitted) return run(std::move(data.series.value()), settings, executor);
  Job job(settings, executor, maxent_datasets());
  job.given().refuse({"model", "solver", "penalty", "choose-penalty", "tolerance", "max-iterations",
                      "until", "bootstrap", "block-length", "temperatures", "replicas", "sweeps",
                      "subsets", "controls", "folds"},
                     "with --fitted");
  const maxent::Model& model = data.fitted->model;
  job.say("A fitted {} model of {}.", model.has_potential() ? "K-pairwise" : "pairwise",
          count_of(model.spins, "spin"));
  std::optional<maxent::Spins> spins;
  if (data.series) spins = spins_for_model(job, *data.series, *data.fitted, settings.threshold);
  const auto n = static_cast<double>(model.spins);
  const double output =
      (8 * n + 16) * static_cast<double>(spins ? spins->length() : 0) + 16 * n * n;
  job.plan({entropy_stage(model.spins), draw_stage(model.spins, settings.draws)}, 2 * output,
           output, "Use fewer --draws.");
  put_model(job, model);
  const double log_partition = normalize_model(job, model);
  if (spins) put_likelihood(job, model, log_partition, *spins);
  draw_samples(job, model, settings.draws);
  if (data.series) {
    put_series(job, std::move(*data.series));
  } else {
    job.put("/series/channel", data.fitted->names);
  }
  return job.finish();
}

}  // namespace crowdspin::studies
