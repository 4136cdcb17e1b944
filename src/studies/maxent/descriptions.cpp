#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/maxent/checks.hpp"
#include "crowdspin/maxent/landscape.hpp"
#include "crowdspin/maxent/subsets.hpp"
#include "crowdspin/maxent/tempering.hpp"
#include "studies/common/minima.hpp"
#include "studies/maxent/study.hpp"

namespace crowdspin::studies {
namespace {

using maxent::Minimum;

bool is_enumerable(const MaxentStudy& study) { return study.size() <= maxent::max_exact_spins; }

/// One pass over all states, or a descent or a sweep from each of `starts`.
Stage survey_stage(const MaxentStudy& study, std::string name, double starts) {
  const auto n = static_cast<double>(study.size());
  return {.name = std::move(name),
          .task_seconds = is_enumerable(study) ? 5e-9 * std::exp2(n) : 5e-10 * n * n * starts,
          .task_bytes = 1e7 + starts * (n / 2 + 150),
          .threads_inside = true};
}

Stage heat_stage(const MaxentStudy& study) {
  if (is_enumerable(study)) return survey_stage(study, "heat-capacity", 0);
  const auto n = static_cast<double>(study.size());
  const auto points = static_cast<double>(study.temperatures.size());
  return {.name = "heat-capacity",
          .tasks = study.settings.replicas,
          .task_seconds = (1e-9 * n * n + 5e-8 * n) * std::ceil(points / 64) *
                          static_cast<double>(study.settings.sweeps),
          .task_bytes = 4 * n * (n + points + 64),
          .row_bytes = 16 * points};
}

Stage landscape_stage(const MaxentStudy& study) {
  Stage stage =
      survey_stage(study, "landscape", 2e4 + static_cast<double>(study.patterns().size()));
  if (study.size() <= maxent::max_exact_basin_spins) {
    stage.task_seconds *= 30;
    stage.task_bytes += 36 * std::exp2(study.size());
  }
  return stage;
}

Stage checks_stage(const MaxentStudy& study) { return survey_stage(study, "checks", 2e5); }

std::vector<std::size_t> subset_sizes(const MaxentStudy& study) {
  return maxent::subset_sizes(study.size(), 25);
}

Stage subsets_stage(const MaxentStudy& study) {
  const std::vector<std::size_t> sizes = subset_sizes(study);
  const auto patterns = static_cast<double>(study.patterns().size());
  const std::size_t largest = sizes.empty() ? 1 : sizes.back();
  return {.name = "subsets",
          .tasks = sizes.empty() ? 0 : study.settings.subsets,
          .task_seconds = fit_seconds(largest, patterns, maxent::Solver::newton) + 3e-7 * patterns,
          .task_bytes = fit_bytes(largest, patterns, maxent::Solver::newton),
          .row_bytes = 24.0 * static_cast<double>(sizes.size())};
}

maxent::HeatCapacity measure_heat(Job& job, const MaxentStudy& study, const maxent::Model& model) {
  if (is_enumerable(study)) {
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

void describe_subsets(Job& job, const MaxentStudy& study) {
  const Stage stage = subsets_stage(study);
  if (stage.tasks == 0) return;
  const std::vector<std::size_t> sizes = subset_sizes(study);
  using Figures = std::array<double, 3>;
  const auto rows =
      job.run(stage,
              [&](Task& task) {
                return each(sizes, [&](std::size_t size) {
                  const maxent::SubsetModel subset =
                      fit_random_subset(study.patterns(), size, study.temperatures,
                                        job.key("subset").child(size).child(task.index()));
                  const maxent::Peak peak = subset.heat.peak();
                  return Figures{subset.multi_information_ratio, peak.temperature, peak.height};
                });
              })
          .rows;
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

void put_predictions(Job& job, std::string_view of, const maxent::Predictions& predictions) {
  job.put(fmt::format("/checks/{}/up_count", of), predictions.up_count);
  job.put(fmt::format("/checks/{}/triplets", of), predictions.triplets);
  job.put(fmt::format("/checks/{}/zipf_rank", of), predictions.zipf.rank);
  job.put(fmt::format("/checks/{}/zipf_probability", of), predictions.zipf.probability);
  job.put(fmt::format("/checks/{}/zipf_slope", of), predictions.zipf.slope);
}

void put_landscape(Job& job, const MaxentStudy& study, const maxent::Landscape& landscape) {
  maxent_minima.put(job, landscape.minima, study.size());
  job.put("/landscape/sample_basin",
          study.spins.by_sample(landscape.basin_of_pattern, maxent::Landscape::no_basin));
  job.put("/landscape/saddle_deeper", each(landscape.saddles, &maxent::Saddle::deeper));
  job.put("/landscape/saddle_shallower", each(landscape.saddles, &maxent::Saddle::shallower));
  job.put("/landscape/saddle_energy", each(landscape.saddles, &maxent::Saddle::energy));
  job.put("/landscape/all_minima", int{landscape.all_minima});
  job.put("/landscape/exact_basins", int{landscape.exact_basins});
}

}  // namespace

std::vector<Stage> maxent_description_stages(const MaxentStudy& study) {
  return {heat_stage(study), subsets_stage(study), landscape_stage(study), checks_stage(study)};
}

void describe_heat_capacity(Job& job, const MaxentStudy& study, const maxent::Model& model) {
  const maxent::HeatCapacity heat = measure_heat(job, study, model);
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
  describe_subsets(job, study);
}

void describe_landscape(Job& job, const MaxentStudy& study, const maxent::Model& model) {
  const auto landscape = finish_with_pauses(job, landscape_stage(study), [&](std::size_t /*task*/) {
    return maxent::Explorer(model, study.patterns(), job.key("landscape"));
  })[0];
  put_landscape(job, study, landscape);
  const std::span minima = landscape.minima;
  job.say("{}{}{}", landscape.all_minima ? "The model has " : "Descents found ",
          count_of(minima.size(), "metastable state"),
          minima.empty()      ? "."
          : minima.size() > 5 ? ". The deepest:"
                              : ":");
  for (const Minimum& minimum : minima.first(std::min<std::size_t>(minima.size(), 5))) {
    std::string state = fmt::format("{} spins up", maxent::count_up(minimum.state));
    if (study.size() <= 40) {
      state.assign(study.size(), '0');
      maxent::for_each_up(minimum.state, [&](std::size_t spin) { state[spin] = '1'; });
    }
    job.say("  {}: energy {:.5f}, with {:.1f}% of the samples in its basin", state, minimum.energy,
            100 * minimum.occupancy);
  }
}

void describe_predictions(Job& job, const MaxentStudy& study, const maxent::Model& model) {
  const auto checks = finish_with_pauses(job, checks_stage(study), [&](std::size_t /*task*/) {
    return maxent::Checker(model, study.patterns(), job.key("checks"));
  })[0];
  Matrix<std::size_t> triplets(checks.triplets.size(), 3);
  for (std::size_t t = 0; t < triplets.rows(); ++t) {
    std::ranges::copy(checks.triplets[t], triplets.row(t).begin());
  }
  job.put("/checks/triplet_spins", triplets);
  put_predictions(job, "data", checks.data);
  put_predictions(job, "model", checks.model);
  double distance = 0;
  for (std::size_t up = 0; up <= study.size(); ++up) {
    distance += std::abs(checks.data.up_count[up] - checks.model.up_count[up]) / 2;
  }
  job.say("Not fitted: the model misplaces {:.1f}% of the distribution of up spins.",
          100 * distance);
  if (checks.triplets.empty()) return;
  double size = 0;
  double error = 0;
  for (std::size_t t = 0; t < checks.triplets.size(); ++t) {
    size += std::abs(checks.data.triplets[t]) / static_cast<double>(triplets.rows());
    error += std::abs(checks.data.triplets[t] - checks.model.triplets[t]) /
             static_cast<double>(triplets.rows());
  }
  job.say(
      "Not fitted: triplet correlations have a mean size of {:.2g}, and it misses them by {:.2g}.",
      size, error);
}

}  // namespace crowdspin::studies
