#include "studies/rhythms/heat_and_flows.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/information/transfer.hpp"
#include "crowdspin/rhythms/flows.hpp"

namespace crowdspin::studies {
namespace {

using Classes = std::vector<information::Symbols>;

/// The paper's check that the flows do not hang on the number of classes.
constexpr std::array<std::size_t, 5> checked_classes{2, 3, 4, 5, 6};

/// As many as transfer entropy counts at once.
constexpr std::size_t lags_a_task = 32;

/// What one surrogate of each null gives. Flows are [source, target], flat.
struct NullRow {
  std::vector<double> peak_height;
  std::vector<double> peak_temperature;
  std::vector<double> flow;
  std::vector<double> rotated_flow;
  std::vector<double> exchanged_flow;
  std::vector<double> entropy_by_lag;  ///< Of the first few surrogates, for the figures' ranges.
  std::size_t unconverged = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(peak_height, peak_temperature, flow, rotated_flow, exchanged_flow, entropy_by_lag,
            unconverged);
  }
};

/// For all pairs of bands at one lag.
double lag_seconds(const RhythmsStudy& study, std::size_t bands) {
  return bands * bands *
         information::transfer_seconds(study.series.samples(),
                                       {study.settings.classes, study.lags.size(), bands}, {});
}

std::vector<double> mean_flows(const Classes& sources, const Classes& targets,
                               const RhythmsStudy& study) {
  return rhythms::mean_over_lags(
      information::transfer_entropies(sources, targets, study.lags, study.embedding),
      study.lags.size());
}

double peak_temperature(const rhythms::BandModel& band) { return band.heat.peak().temperature; }

std::vector<std::size_t> unconverged_bands(const BandModels& models) {
  std::vector<std::size_t> bands;
  for (std::size_t band = 0; band < models.size(); ++band) {
    if (!models[band].fit.converged()) bands.push_back(band);
  }
  return bands;
}

Stage lag_stage(const RhythmsStudy& study, std::size_t bands) {
  return {.name = "lags",
          .tasks = (study.lags.size() + lags_a_task - 1) / lags_a_task,
          .task_seconds = lag_seconds(study, bands) * lags_a_task,
          .row_bytes = 8.0 * bands * bands * lags_a_task};
}

Stage class_stage(const RhythmsStudy& study, std::size_t bands) {
  return {.name = "classes",
          .tasks = checked_classes.size(),
          .task_seconds = 5 * lag_seconds(study, bands) * study.lags.size(),
          .task_bytes = (8.0 + bands) * study.series.samples()};
}

Stage chain_stage(const RhythmsStudy& study, std::size_t bands) {
  Stage stage = model_stage(study, "chain_null", study.settings.surrogates, bands);
  stage.task_seconds += 3 * lag_seconds(study, bands) * study.lags.size();
  stage.row_bytes = 8.0 * bands * (2 + 3 * bands);
  stage.extendable = true;
  return stage;
}

void put_flow_matrix(Job& job, const std::string& name, const std::vector<double>& values,
                     std::size_t bands) {
  job.put("/flows/" + name, {values, {bands, bands}});
}

std::vector<double> measure_flows(Job& job, const RhythmsStudy& study, const Classes& classes) {
  const std::size_t bands = classes.size();
  const std::size_t lags = study.lags.size();
  const auto blocks = job.run(lag_stage(study, bands), [&](Task& task) {
    const std::span rest = std::span(study.lags).subspan(task.index() * lags_a_task);
    return information::transfer_entropies(
        classes, classes, rest.first(std::min(rest.size(), lags_a_task)), study.embedding);
  });
  std::vector<double> entropies;
  for (std::size_t pair = 0; pair < bands * bands; ++pair) {
    for (const std::vector<double>& block : blocks.rows) {
      const std::size_t width = block.size() / (bands * bands);
      std::copy_n(block.begin() + pair * width, width, std::back_inserter(entropies));
    }
  }
  std::vector<double> flows = rhythms::mean_over_lags(entropies, lags);
  const rhythms::FlowsByDistance by_distance = rhythms::flows_by_distance(flows, bands);
  job.put("/flows/lag", study.lags);
  job.put("/flows/entropy_by_lag", {entropies, {bands, bands, lags}});
  put_flow_matrix(job, "entropy", flows, bands);
  job.put("/flows/upward", by_distance.upward);
  job.put("/flows/downward", by_distance.downward);
  return flows;
}

void check_classes(Job& job, const RhythmsStudy& study, const BandModels& models) {
  const std::size_t bands = models.size();
  const Matrix<double> flows = stack(job.run(class_stage(study, bands),
                                             [&](Task& task) {
                                               const Classes classes = rhythms::energy_classes(
                                                   models, checked_classes[task.index()]);
                                               return mean_flows(classes, classes, study);
                                             })
                                         .rows);
  job.put("/flows/classes", checked_classes);
  job.put("/flows/entropy_by_classes", {flows.flat(), {flows.rows(), bands, bands}});
}

std::vector<NullRow> run_nulls(Job& job, const RhythmsStudy& study, const Bands& bands,
                               const Classes& classes, const rhythms::CycleExchange& exchange) {
  const auto run_surrogate = [&](Task& task) {
    NullRow row;
    if (bands.size() == 0) return row;
    const BandModels& models = fit_surrogate(task, job, study, bands, task.index());
    row.peak_height = each(models, &rhythms::BandModel::peak_height);
    row.peak_temperature = each(models, peak_temperature);
    row.unconverged = unconverged_bands(models).size();
    if (classes.empty()) return row;

    const Classes own = rhythms::energy_classes(models, study.settings.classes);
    const std::vector<double> by_lag =
        information::transfer_entropies(own, own, study.lags, study.embedding);
    if (task.index() < range_surrogates) row.entropy_by_lag = by_lag;
    row.flow = rhythms::mean_over_lags(by_lag, study.lags.size());
    const RandomKey key = job.key("sources").child(task.index());
    row.rotated_flow =
        mean_flows(information::shifted_sources(classes, study.lags.back(), key.child("rotated"),
                                                study.embedding.boundaries),
                   classes, study);
    row.exchanged_flow =
        mean_flows(exchange.exchange(classes, key.child("exchanged")), classes, study);
    return row;
  };
  return job.run(chain_stage(study, bands.size()), run_surrogate).rows;
}

void test_heat(Job& job, const RhythmsStudy& study, const Bands& bands, const BandModels& models,
               const std::vector<NullRow>& rows, HeatAndFlows& tests) {
  const std::array null{rhythms::NullValues{stack(rows, &NullRow::peak_height)}};
  tests.peak_height = each(models, &rhythms::BandModel::peak_height);
  for (std::size_t band = 0; band < bands.size(); ++band) {
    tests.null_peak_height.push_back(mean(null[0].values.column(band)));
  }
  tests.heat =
      rhythms::test_dependent(tests.peak_height, null, bands.p_value, study.settings.significance);
  job.put("/models/peak_height", tests.peak_height);
  job.put("/models/peak_temperature", each(models, peak_temperature));
  job.put("/models/surrogate_peak_height", null[0].values);
  job.put("/models/surrogate_peak_temperature", stack(rows, &NullRow::peak_temperature));
  job.put("/models/heat_capacity_p_value", tests.heat.p_value);
  job.put("/models/heat_capacity_own_p_value", tests.heat.own_p_value);
  job.put("/models/heat_capacity_effect", tests.heat.effect);
}

void test_flows(Job& job, const RhythmsStudy& study, const Bands& bands,
                const std::vector<NullRow>& rows, HeatAndFlows& tests) {
  const std::size_t count = bands.size();
  std::vector<double> band_p_value = bands.p_value;
  for (const std::size_t band : tests.unconverged) band_p_value[band] = 1;
  const double undrawn =
      information::Rotations{study.series.samples(), study.lags.back()}.undrawn_share();
  const std::array<rhythms::NullValues, 3> nulls{{{stack(rows, &NullRow::flow)},
                                                  {stack(rows, &NullRow::rotated_flow), undrawn},
                                                  {stack(rows, &NullRow::exchanged_flow)}}};
  tests.flows = rhythms::test_dependent(tests.flow, nulls, rhythms::weaker_band(band_p_value),
                                        study.settings.significance);
  const tasks::Shape shape{rows.size(), count, count};
  job.put("/flows/surrogate_entropy", {nulls[0].values.flat(), shape});
  job.put("/flows/rotated_entropy", {nulls[1].values.flat(), shape});
  job.put("/flows/exchanged_entropy", {nulls[2].values.flat(), shape});
  put_flow_matrix(job, "p_value", tests.flows.p_value, count);
  put_flow_matrix(job, "own_p_value", tests.flows.own_p_value, count);
  put_flow_matrix(job, "effect", tests.flows.effect, count);
  if (study.settings.tests_only) return;
  job.put("/range/entropy_by_lag",
          {joined(rows, &NullRow::entropy_by_lag),
           {std::min(rows.size(), range_surrogates), count, count, study.lags.size()}});
}

void note_unconverged(Job& job, const BandModels& models, const std::vector<NullRow>& rows) {
  const std::size_t of_data = unconverged_bands(models).size();
  std::size_t of_surrogates = 0;
  for (const NullRow& row : rows) of_surrogates += row.unconverged;
  if (of_data + of_surrogates == 0) return;
  job.note("Fits that did not converge: {} of the data's {}, and {} of the surrogates' {}.",
           of_data, models.size(), of_surrogates, models.size() * rows.size());
}

}  // namespace

std::vector<Stage> heat_and_flow_stages(const RhythmsStudy& study, std::size_t bands) {
  std::vector<Stage> stages;
  if (study.settings.until == Until::flows) {
    stages.push_back(lag_stage(study, bands));
    if (!study.settings.tests_only) stages.push_back(class_stage(study, bands));
  }
  stages.push_back(chain_stage(study, bands));
  return stages;
}

HeatAndFlows test_heat_and_flows(Job& job, const RhythmsStudy& study, const Bands& bands,
                                 const BandModels& models) {
  const bool with_flows = study.settings.until == Until::flows;
  HeatAndFlows tests;
  tests.unconverged = unconverged_bands(models);
  Classes classes;
  if (with_flows) {
    classes = rhythms::energy_classes(models, study.settings.classes);
    tests.flow = measure_flows(job, study, classes);
    if (!study.settings.tests_only) check_classes(job, study, models);
  }
  const rhythms::CycleExchange exchange(study.series.values, study.cycle);
  tests.exchanges = exchange.arrangements();
  const std::vector<NullRow> rows = run_nulls(job, study, bands, classes, exchange);
  note_unconverged(job, models, rows);
  test_heat(job, study, bands, models, rows, tests);
  if (with_flows) test_flows(job, study, bands, rows, tests);
  return tests;
}

}  // namespace crowdspin::studies
