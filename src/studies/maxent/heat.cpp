// The heat capacity, its controls, and its growth with the number of spins.

#include "crowdspin/core/collect.hpp"
#include "crowdspin/maxent/subsets.hpp"
#include "studies/common/controls.hpp"
#include "studies/maxent/study.hpp"

namespace crowdspin::studies {
namespace {

/// Of each size that needs Monte Carlo learning.
constexpr std::size_t most_large_subsets = 3;

Stage heat_stage(const MaxentStudy& study) {
  if (study.is_enumerable()) return exploration_stage(study, "heat-capacity", 0);
  const auto n = static_cast<double>(study.size());
  const auto points = static_cast<double>(study.temperatures.size());
  return {.name = "heat-capacity",
          .tasks = study.settings.replicas,
          .task_seconds = std::ceil(points / 64) *
                          maxent::tempering_seconds(study.size(), study.settings.sweeps),
          .task_bytes = 4 * n * (n + points + 64),
          .row_bytes = 16 * points};
}

maxent::HeatCapacity measure_heat(Job& job, const MaxentStudy& study, const maxent::Model& model) {
  if (study.is_enumerable()) {
    return job
        .run(heat_stage(study),
             [&](Task&) { return exact_heat_capacity(model, study.temperatures); })
        .rows[0];
  }
  const auto replicas = finish_with_pauses(job, heat_stage(study), [&](std::size_t replica) {
    return maxent::Tempering(model, study.temperatures, study.settings.sweeps,
                             job.key("tempering").child(replica));
  });
  return maxent::pool_replicas(study.temperatures, replicas);
}

std::size_t control_replicates(const MaxentStudy& study) {
  return study.settings.controls.value_or(default_control_replicates(study.size()));
}

Stage control_fit_stage(const MaxentStudy& study) {
  const maxent::Solver solver = is_exact(study.solver) ? maxent::Solver::newton : study.solver;
  Stage stage = study.fit_stage("controls", solver);
  stage.task_seconds =
      heat_fit_seconds(study.size(), static_cast<double>(study.patterns().size()), solver);
  return stage;
}

std::string verdict_on(const Controls& controls) {
  const maxent::DriveShare& share = controls.share;
  if (is_missing(controls.heights.shifted.near_peak + controls.heights.traded.near_peak)) {
    return "A control's fit did not converge, so what makes the peak is unknown.";
  }
  if (is_missing(share.value)) {
    return "The peak is not clearly higher than for unrelated spins, so it is no evidence of "
           "criticality.";
  }
  const std::string_view reading =
      share.low > 0.5 ? "So the peak is no evidence of criticality. Equal couplings among all "
                        "spins would look the same as a drive."
      : share.high < 0.5
          ? "So most of it depends on which spins are up together."
          : "So the peak may be mostly the drive's, and is no evidence of criticality.";
  return fmt::format("A common drive explains {} of the peak's excess over unrelated spins{}. {}",
                     describe_share(share),
                     share.is_at_fit       ? ", judged at T = 1 as it explains less there"
                     : share.value > 1.005 ? ": the drive alone gives an even higher peak"
                                           : "",
                     reading);
}

void compare_with_controls(Job& job, const MaxentStudy& study, const maxent::Fit& fit,
                           const maxent::HeatCapacity& heat) {
  if (control_replicates(study) == 0) return;
  const Controls controls =
      run_controls(job, control_fit_stage(study),
                   {{study.spins, fit.model, heat, study.settings_like(fit), study.block_length}},
                   study.temperatures, control_replicates(study))[0];
  for (std::size_t c = 0; c < control_names.size(); ++c) {
    const std::string_view name = control_names[c];
    job.put(fmt::format("/heat_capacity/{}_capacity", name), controls.heat[c].capacity);

    put_zipf_plot(job, name, controls.zipf[c]);
  }
  job.put("/heat_capacity/shifted_peak_height", controls.heights.shifted.near_peak);
  job.put("/heat_capacity/traded_peak_height", controls.heights.traded.near_peak);
  job.put("/heat_capacity/drive_share", controls.share.value);
  job.put("/heat_capacity/drive_share_low", controls.share.low);
  job.put("/heat_capacity/drive_share_high", controls.share.high);
  job.put("/heat_capacity/verdict", verdict_on(controls));
  const auto spins = static_cast<double>(study.size());
  job.say(
      "  Near there it reaches {:.3g} for spins shifted apart in time, and {:.3g} for traded "
      "spins, which "
      "keep only a common drive.",
      controls.heights.shifted.near_peak / spins, controls.heights.traded.near_peak / spins);
  job.say("  {}", verdict_on(controls));
}

std::vector<std::size_t> small_subset_sizes(const MaxentStudy& study) {
  return maxent::subset_sizes(study.size(), 25);
}

/// They go on doubling until they are near the whole.
std::vector<std::size_t> large_subset_sizes(const MaxentStudy& study) {
  std::vector<std::size_t> sizes;
  for (std::size_t size = 40; 5 * size <= 4 * study.size(); size *= 2) sizes.push_back(size);
  return sizes;
}

Stage subsets_stage(const MaxentStudy& study) {
  const std::vector<std::size_t> sizes = small_subset_sizes(study);
  const auto patterns = static_cast<double>(study.patterns().size());
  const std::size_t largest = sizes.empty() ? 1 : sizes.back();
  return {
      .name = "subsets",
      .tasks = sizes.empty() ? 0 : study.settings.subsets,
      .task_seconds = heat_fit_seconds(largest, patterns, maxent::Solver::newton) + 3e-7 * patterns,
      .task_bytes = fit_bytes(largest, patterns, maxent::Solver::newton),
      .row_bytes = 24.0 * static_cast<double>(sizes.size())};
}

Stage large_subsets_stage(const MaxentStudy& study) {
  const std::vector<std::size_t> sizes = large_subset_sizes(study);
  Stage stage = study.fit_stage("large-subsets", maxent::Solver::monte_carlo);
  stage.tasks = sizes.size() * std::min(study.settings.subsets, most_large_subsets);
  stage.task_seconds = 0;
  for (const std::size_t size : sizes) {
    stage.task_seconds += heat_fit_seconds(size, static_cast<double>(study.patterns().size()),
                                           maxent::Solver::monte_carlo) /
                          static_cast<double>(sizes.size());
  }
  return stage;
}

void describe_subsets(Job& job, const MaxentStudy& study, const maxent::Fit& fit) {
  const Stage stage = subsets_stage(study);
  if (stage.tasks == 0) return;
  const maxent::FitSettings like = study.settings_like(fit);
  std::vector<std::size_t> sizes = small_subset_sizes(study);
  using Figures = std::array<double, 3>;
  const auto fit_small = [&](Task& task) {
    return each(sizes, [&](std::size_t size) {
      const maxent::SubsetModel subset =
          fit_random_subset(study.patterns(), size, study.temperatures,
                            job.key("subset").child(size).child(task.index()), like);
      const maxent::Peak peak = subset.heat.peak();
      return Figures{subset.multi_information_ratio, peak.temperature, peak.height};
    });
  };
  auto rows = job.run(stage, fit_small).rows;

  if (const std::vector<std::size_t> large = large_subset_sizes(study); !large.empty()) {
    const auto fits = finish_with_pauses(job, large_subsets_stage(study), [&](std::size_t index) {
      maxent::FitSettings settings = like;
      settings.key = job.key("large-subset").child(index);
      const auto chosen = Random(settings.key).choose(large[index % large.size()], study.size());
      return maxent::HeatFitter(study.patterns().select(chosen), settings, study.temperatures);
    });
    for (std::size_t index = 0; index < rows.size() * large.size(); ++index) {
      const bool is_known = index < fits.size() && fits[index].fit.converged();
      const maxent::Peak peak = is_known ? fits[index].heat.peak() : maxent::Peak{missing, missing};
      rows[index / large.size()].push_back({missing, peak.temperature, peak.height});
    }
    append(sizes, large);
  }

  job.put("/subsets/size", sizes);
  const std::array names{"multi_information_ratio", "peak_temperature", "peak_height"};
  for (std::size_t figure = 0; figure < names.size(); ++figure) {
    Matrix<double> values(sizes.size(), rows.size());
    for (std::size_t s = 0; s < sizes.size(); ++s) {
      for (std::size_t r = 0; r < rows.size(); ++r) values(s, r) = rows[r][s][figure];
    }
    job.put(fmt::format("/subsets/{}", names[figure]), values);
  }
}

}  // namespace

std::vector<Stage> heat_stages(const MaxentStudy& study) {
  std::vector stages{heat_stage(study)};
  if (control_replicates(study) > 0)
    append(stages, control_stages(control_fit_stage(study), 1, control_replicates(study)));
  append(stages, {subsets_stage(study), large_subsets_stage(study)});
  return stages;
}

void describe_heat_capacity(Job& job, const MaxentStudy& study, const maxent::Fit& fit) {
  const maxent::HeatCapacity heat = measure_heat(job, study, fit.model);
  const maxent::Peak peak = heat.peak();
  job.put("/heat_capacity/temperature", heat.temperature);
  job.put("/heat_capacity/capacity", heat.capacity);
  job.put("/heat_capacity/capacity_error", heat.error);
  job.put("/heat_capacity/peak_temperature", peak.temperature);
  job.put("/heat_capacity/peak_height", peak.height);
  job.put("/heat_capacity/peak_inside", int{peak.inside});
  job.say("The heat capacity {} T = {:.3g}, with {:.3g} for each spin.",
          peak.inside ? "peaks at" : "is highest at the end of --temperatures,", peak.temperature,
          peak.height / static_cast<double>(study.size()));
  compare_with_controls(job, study, fit, heat);
  describe_subsets(job, study, fit);
}

}  // namespace crowdspin::studies
