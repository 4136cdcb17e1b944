#include "crowdspin/studies/rhythms.hpp"

#include "crowdspin/core/collect.hpp"
#include "studies/common/series.hpp"
#include "studies/rhythms/descriptions.hpp"
#include "studies/rhythms/episodes.hpp"
#include "studies/rhythms/stability.hpp"
#include "studies/rhythms/verdicts.hpp"

namespace crowdspin::studies {
namespace {

void plan_study(Job& job, const RhythmsStudy& study) {
  constexpr std::size_t likely_bands = 5;
  const std::size_t bands = study.finds_bands() ? likely_bands : study.grid.bands.size();
  const RhythmsSettings& settings = study.settings;
  std::vector<Stage> stages{threshold_stage(study), links_stage(study)};
  append(stages, band_stages(study, bands));
  stages.push_back(timing_stage(study, bands));
  if (!settings.tests_only) {
    append(stages, stability_stages(study));
    stages.push_back(episode_stage(study, bands));
  }
  if (settings.until != Until::sync) {
    stages.push_back(model_stage(study, "models", bands, 1));
    append(stages, band_control_stages(study, bands));
    append(stages, heat_and_flow_stages(study, bands));
    if (!settings.tests_only) append(stages, band_description_stages(study, bands));
  }

  const std::size_t channels = study.series.channels();
  const std::size_t samples = study.series.samples();
  const double series_bytes = 8.0 * channels * samples;
  double result_bytes = 0;
  for (const Stage& stage : stages) result_bytes += stage.result_bytes();
  // The series is held as input, as data, without its cycles, without its lines and as output.
  job.plan(stages,
           6 * series_bytes +
               signal::SurrogateSource::bytes_needed(channels, samples, study.threshold_surrogate),
           series_bytes + result_bytes,
           "Use fewer channels (--top), wider bins (--bin-width) or fewer --surrogates.");
}

void put_input(Job& job, const RhythmsStudy& study) {
  Series input = study.series;
  input.values = study.input;
  put_series(job, std::move(input));
  put_covariates(job, study.series);
  if (!study.explained.empty()) job.put("/covariates/explained", study.explained);
}

}  // namespace

tasks::Results run(Series series, const RhythmsSettings& settings, tasks::Executor& executor) {
  Job job(settings, executor, rhythms_datasets());
  check_series(series);
  const RhythmsStudy study(job, settings, std::move(series));
  plan_study(job, study);
  put_input(job, study);

  const Matrix<double> lineless = threshold_series(study);
  const signal::SurrogateSource source(lineless, study.threshold_surrogate);
  const Bands bands = find_bands(job, study, find_links(job, study, source));
  const Timings timings = measure_timings(job, study, bands);
  Verdicts verdicts(study, bands, timings);
  if (!study.series.conditions.names.empty()) {
    verdicts.add_contrast(compare_conditions(job, study, bands, timings.of_bands));
  }
  if (!settings.tests_only) {
    measure_stability(job, study, source);
    list_episodes(job, study, bands);
  }
  if (settings.until != Until::sync) {
    const BandModels models = fit_data(job, study, bands);
    const std::vector<Controls> controls = control_bands(job, study, models);
    const HeatAndFlows tests = test_heat_and_flows(job, study, bands, models);
    verdicts.add_heat(tests, controls);
    if (settings.until == Until::flows) verdicts.add_flows(tests);
    if (!settings.tests_only) describe_models(job, study, bands, models, controls);
  }
  verdicts.publish(job);
  return job.finish();
}

}  // namespace crowdspin::studies
