#include "studies/common/controls.hpp"

#include "crowdspin/core/series.hpp"
#include "studies/common/pauses.hpp"

namespace crowdspin::studies {
namespace {

/// The two controls, and then the data.
constexpr std::size_t compared_versions = 3;

/// NaN unless the fit has converged, as its peak could be off by half.
maxent::HeatCapacity trusted_heat(maxent::HeatFit fitted) {
  if (!fitted.fit.converged()) std::ranges::fill(fitted.heat.capacity, missing);
  return std::move(fitted.heat);
}

/// Keeps nothing of a replicate but the heights that are compared.
struct PeakReplicate : maxent::HeatFitter {
  [[nodiscard]] maxent::Heights result() const {
    return maxent::Heights::of(trusted_heat(HeatFitter::result()), temperature);
  }

  double temperature;
};

}  // namespace

std::size_t default_control_replicates(std::size_t spins) { return spins <= 16 ? 20 : 6; }

std::vector<Stage> control_stages(const Stage& one_fit, std::size_t subjects,
                                  std::size_t replicates) {
  std::vector stages(3, one_fit);
  stages[0].name = "control-spins";
  stages[0].task_seconds /= 10;
  stages[1].name = "controls";
  stages[0].tasks = stages[1].tasks = control_names.size() * subjects;
  stages[2].name = "control-errors";
  stages[2].tasks = compared_versions * subjects * replicates;
  stages[2].task_seconds *= 0.6;
  stages[2].row_bytes = sizeof(maxent::Heights);
  return stages;
}

std::vector<Controls> run_controls(Job& job, const Stage& one_fit,
                                   const std::vector<ControlSubject>& subjects,
                                   std::span<const double> temperatures, std::size_t replicates) {
  const std::vector<Stage> stages = control_stages(one_fit, subjects.size(), replicates);
  const auto make_control = [&](Task& task) {
    const auto make = task.index() % 2 == 0 ? maxent::shifted_spins : maxent::traded_spins;
    return make(subjects[task.index() / 2].spins, job.key("control-spins").child(task.index()));
  };
  const std::vector<maxent::Spins> spins = job.run(stages[0], make_control).rows;

  const auto fits = finish_with_pauses(job, stages[1], [&](std::size_t index) {
    maxent::FitSettings settings = subjects[index / 2].settings;
    settings.key = job.key("controls").child(index);
    return maxent::HeatFitter(spins[index].patterns(), settings, temperatures);
  });

  // One key resamples all versions at the same times, so what they share does not count as error.
  const auto peaks = finish_with_pauses(job, stages[2], [&](std::size_t index) {
    const std::size_t version = index % compared_versions;
    const std::size_t place = index / compared_versions / replicates;
    const ControlSubject& subject = subjects[place];
    const bool is_data = version == control_names.size();
    const RandomKey key = job.key("control-errors").child(index / compared_versions);
    maxent::FitSettings settings = subject.settings;
    settings.key = key.child(version);
    settings.least_gain = 0.02 * settings.ridge;
    return PeakReplicate{
        {(is_data ? subject.spins : spins[2 * place + version]).resample(subject.block_length, key),
         settings, temperatures, is_data ? subject.model : fits[2 * place + version].fit.model},
        subject.heat.peak().temperature};
  });

  std::vector<Controls> all(subjects.size());
  for (std::size_t place = 0; place < all.size(); ++place) {
    for (std::size_t control = 0; control < control_names.size(); ++control) {
      all[place].heat[control] = trusted_heat(fits[2 * place + control]);
      all[place].zipf[control] = maxent::zipf_of(spins[2 * place + control].patterns());
    }
    std::vector<maxent::Comparison> resampled;
    for (std::size_t replicate = 0; replicate < replicates; ++replicate) {
      const maxent::Heights* own = &peaks[compared_versions * (place * replicates + replicate)];
      resampled.push_back({own[2], own[0], own[1]});
    }
    const auto heights_of = [&](const maxent::HeatCapacity& heat) {
      return maxent::Heights::of(heat, subjects[place].heat.peak().temperature);
    };
    all[place].heights = {heights_of(subjects[place].heat), heights_of(all[place].heat[0]),
                          heights_of(all[place].heat[1])};
    all[place].share = maxent::drive_share(all[place].heights, resampled);
  }
  return all;
}

std::string describe_share(const maxent::DriveShare& share) {
  return fmt::format("{}% (95% interval: {}% to {}%)", std::lround(100 * share.value),
                     std::lround(100 * share.low), std::lround(100 * share.high));
}

}  // namespace crowdspin::studies
