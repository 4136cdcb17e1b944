#include "studies/rhythms/models.hpp"

#include <cmath>

#include "crowdspin/core/collect.hpp"

namespace crowdspin::studies {
namespace {

/// Fits the spins that `make_spins()` gives, which a task that was paused does not ask for again.
template <class MakeSpins>
const BandModels& fit_with_pauses(Task& task, const RhythmsStudy& study, const RandomKey& key,
                                  const MakeSpins& make_spins) {
  auto& fitter =
      task.state([&] { return rhythms::BandFitter(make_spins(), study.settings.models, key); });
  while (fitter.advance()) task.pause_point();
  return fitter.models();
}

void put_models(Job& job, const RhythmsStudy& study, const BandModels& models) {
  const std::size_t channels = study.series.channels();
  std::vector<double> fields;
  std::vector<double> couplings;
  for (const rhythms::BandModel& band : models) {
    std::ranges::copy(band.fit.model.fields(), std::back_inserter(fields));
    const Matrix<double> pairs = band.fit.model.couplings();
    std::ranges::copy(pairs.flat(), std::back_inserter(couplings));
  }
  const std::vector<double>& temperatures = study.settings.models.temperatures;
  job.put("/models/h", {fields, {models.size(), channels}});
  job.put("/models/J", {couplings, {models.size(), channels, channels}});
  job.put("/models/solver", maxent::name_of(study.settings.models.solver_for(channels)));
  job.put("/models/converged",
          each(models, [](const auto& band) { return band.fit.converged() ? 1 : 0; }));
  job.put("/models/temperature", temperatures);
  job.put("/models/heat_capacity", {joined(models, &rhythms::BandModel::capacity_per_channel),
                                    {models.size(), temperatures.size()}});
}

Stage band_control_fit(const RhythmsStudy& study) {
  Stage stage = model_stage(study, "controls", 1, 1);
  stage.task_seconds -= study.locking_seconds(5);
  stage.row_bytes = 4.0 * study.series.samples();
  return stage;
}

/// They are no test, and for sampled models they would take many times as long as a short one.
bool skips_controls(const RhythmsStudy& study) {
  return study.settings.tests_only && study.series.channels() > study.settings.models.exact_limit;
}

std::size_t band_control_replicates(const RhythmsStudy& study) {
  return study.settings.tests_only ? 4 : default_control_replicates(study.series.channels());
}

}  // namespace

Stage model_stage(const RhythmsStudy& study, std::string name, std::size_t tasks,
                  std::size_t bands_a_task) {
  const std::size_t channels = study.series.channels();
  const double samples = study.series.samples();
  const maxent::Solver solver = study.settings.models.solver_for(channels);
  // Spins stay as they are for cycles on end, so few of the samples are distinct.
  const double patterns = samples / 20;
  return {.name = std::move(name),
          .tasks = tasks,
          .task_seconds = study.locking_seconds(5 * bands_a_task) +
                          bands_a_task * 2 * maxent::fit_seconds(channels, patterns, solver),
          .task_bytes = study.locking_bytes() + maxent::fit_bytes(channels, patterns, solver) +
                        samples * (channels + 24.0 + 8.0 * bands_a_task),
          .threads_inside = channels > 18};
}

BandModels fit_data(Job& job, const RhythmsStudy& study, const Bands& bands) {
  Stage stage = model_stage(study, "models", bands.size(), 1);
  stage.row_bytes = 4.0 * study.series.samples();
  BandModels models = job.run(stage,
                              [&](Task& task) {
                                const std::size_t band = task.index();
                                return fit_with_pauses(task, study, job.key("models").child(band),
                                                       [&] {
                                                         auto& locking = task.scratch([&] {
                                                           return study.locking_at(bands.periods);
                                                         });
                                                         return std::vector{rhythms::band_spins(
                                                             locking, band, bands.threshold[band])};
                                                       })
                                    .front();
                              })
                          .rows;
  // The heat capacity of a fit that did not converge can be off by half, and is not tested.
  for (rhythms::BandModel& band : models) {
    if (!band.fit.converged()) std::ranges::fill(band.heat.capacity, missing);
  }
  put_models(job, study, models);
  return models;
}

std::vector<Stage> band_control_stages(const RhythmsStudy& study, std::size_t bands) {
  if (skips_controls(study)) return {};
  return control_stages(band_control_fit(study), bands, band_control_replicates(study));
}

std::vector<Controls> control_bands(Job& job, const RhythmsStudy& study, const BandModels& models) {
  if (skips_controls(study)) {
    std::vector<Controls> unknown(models.size());
    for (Controls& band : unknown) band.share = {missing, missing, missing};
    return unknown;
  }
  const rhythms::ModelSettings& settings = study.settings.models;
  const auto subject_of = [&](const rhythms::BandModel& band) {
    return ControlSubject{band.spins, band.fit.model, band.heat,
                          maxent::ridge_settings(band.spins, RandomKey(), settings.exact_limit),
                          band.spins.block_length()};
  };
  std::vector<Controls> controls =
      run_controls(job, band_control_fit(study), each(models, subject_of), settings.temperatures,
                   band_control_replicates(study));
  for (std::size_t c = 0; c < control_names.size(); ++c) {
    std::vector<double> capacity =
        joined(controls, [c](const Controls& band) { return band.heat[c].capacity; });
    for (double& value : capacity) value /= static_cast<double>(study.series.channels());
    job.put(fmt::format("/models/{}_heat_capacity", control_names[c]),
            {capacity, {models.size(), settings.temperatures.size()}});
  }
  const auto shares = each(controls, &Controls::share);
  job.put("/models/drive_share", each(shares, &maxent::DriveShare::value));
  job.put("/models/drive_share_low", each(shares, &maxent::DriveShare::low));
  job.put("/models/drive_share_high", each(shares, &maxent::DriveShare::high));
  return controls;
}

const BandModels& fit_surrogate(Task& task, const Job& job, const RhythmsStudy& study,
                                const Bands& bands, std::size_t surrogate,
                                std::optional<std::size_t> only_band) {
  const RandomKey key = job.key("chain_null").child(surrogate);
  return fit_with_pauses(task, study, key.child("models"), [&] {
    auto& locking = task.scratch([&] { return study.locking_at(bands.periods); });
    task.prepare(surrogate, [&] { study.chain_shifts().load(key.child("shifts"), locking); });
    std::vector<maxent::Spins> spins;
    for (std::size_t band = 0; band < bands.size(); ++band) {
      if (only_band.value_or(band) != band) continue;
      spins.push_back(rhythms::band_spins(locking, band, bands.threshold[band]));
    }
    return spins;
  });
}

}  // namespace crowdspin::studies
