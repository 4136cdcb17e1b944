#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/maxent/checks.hpp"
#include "crowdspin/maxent/landscape.hpp"
#include "studies/common/minima.hpp"
#include "studies/maxent/study.hpp"

namespace crowdspin::studies {
namespace {

using maxent::Minimum;

Stage landscape_stage(const MaxentStudy& study) {
  Stage stage =
      exploration_stage(study, "landscape", 2e4 + static_cast<double>(study.patterns().size()));
  if (study.size() <= maxent::max_exact_basin_spins) {
    stage.task_seconds *= 30;
    stage.task_bytes += 36 * std::exp2(study.size());
  }
  return stage;
}

Stage checks_stage(const MaxentStudy& study) {
  return study.is_enumerable() ? exploration_stage(study, "checks", 0)
                               : normalization_stage("checks", study.size(), 1, 3e5);
}

void put_predictions(Job& job, std::string_view of, const maxent::Predictions& predictions) {
  job.put(fmt::format("/checks/{}/up_count", of), predictions.up_count);
  job.put(fmt::format("/checks/{}/triplets", of), predictions.triplets);
  put_zipf_plot(job, of, predictions.zipf);
}

void put_landscape(Job& job, const MaxentStudy& study, const maxent::Landscape& landscape) {
  maxent_minima.put(job, {landscape.minima}, study.size());
  job.put("/landscape/visited", visited_minima(landscape.minima));
  job.put("/landscape/sample_basin",
          study.spins.by_sample(landscape.basin_of_pattern, maxent::Landscape::no_basin));
  job.put("/landscape/saddle_deeper", each(landscape.saddles, &maxent::Saddle::deeper));
  job.put("/landscape/saddle_shallower", each(landscape.saddles, &maxent::Saddle::shallower));
  job.put("/landscape/saddle_energy", each(landscape.saddles, &maxent::Saddle::energy));
  job.put("/landscape/all_minima", int{landscape.all_minima});
  job.put("/landscape/exact_basins", int{landscape.exact_basins});
}

std::string describe_state(const Minimum& minimum, std::size_t spins) {
  if (spins > 40) return count_of(maxent::count_up(minimum.state), "spin") + " up";
  std::string state(spins, '0');
  maxent::for_each_up(minimum.state, [&](std::size_t spin) { state[spin] = '1'; });
  return state;
}

}  // namespace

Stage exploration_stage(const MaxentStudy& study, std::string name, double starts) {
  const auto n = static_cast<double>(study.size());
  return {.name = std::move(name),
          .task_seconds = study.is_enumerable() ? 5e-9 * std::exp2(n) : 5e-10 * n * n * starts,
          .task_bytes = 1e7 + starts * (n / 2 + 150),
          .threads_inside = true};
}

void put_zipf_plot(Job& job, std::string_view of, const maxent::Zipf& zipf) {
  job.put(fmt::format("/checks/{}/zipf_rank", of), zipf.rank);
  job.put(fmt::format("/checks/{}/zipf_probability", of), zipf.probability);
  job.put(fmt::format("/checks/{}/zipf_slope", of), zipf.slope);
}

std::vector<Stage> maxent_description_stages(const MaxentStudy& study) {
  return {checks_stage(study), landscape_stage(study)};
}

void describe_landscape(Job& job, const MaxentStudy& study, const maxent::Model& model) {
  auto landscape = finish_with_pauses(job, landscape_stage(study), [&](std::size_t /*task*/) {
    return maxent::Explorer(model, study.patterns(), job.key("landscape"));
  })[0];
  follow_samples(landscape, study.spins);
  put_landscape(job, study, landscape);
  const std::vector<std::size_t> visited = visited_minima(landscape.minima);
  // Where a stray sample ends depends on the fit's last digits.
  std::vector<std::size_t> occupied = visited;
  std::erase_if(occupied,
                [&](std::size_t place) { return landscape.minima[place].occupancy < 0.001; });
  job.say("The data visit {}{}{}", count_of(occupied.size(), "metastable state"),
          occupied.size() < visited.size() ? " with 0.1% of the samples or more" : "",
          occupied.empty()      ? "."
          : occupied.size() > 5 ? ". The most occupied:"
                                : ":");
  for (const std::size_t place :
       std::span(occupied).first(std::min<std::size_t>(occupied.size(), 5))) {
    const Minimum& minimum = landscape.minima[place];
    job.say("  {}: energy {:.5f}; {:.2f}% of the samples, in {} with a mean length of {}",
            describe_state(minimum, study.size()), minimum.energy, 100 * minimum.occupancy,
            count_of(minimum.visits, "visit"), study.series.describe_length(minimum.dwell_time));
  }
  if (occupied.size() < visited.size())
    job.say("Rarer samples reach {} more.", with_commas(visited.size() - occupied.size()));
  if (const std::size_t others = landscape.minima.size() - visited.size(); others > 0) {
    job.say(
        "The model also has {}{} that no sample is near: its own extrapolation, and no finding.",
        landscape.all_minima ? "" : "at least ", count_of(others, "such state"));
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
  if (!model.has_potential()) {
    job.say("Not fitted: the model misplaces {:.1f}% of the distribution of up spins.",
            100 * distance);
  }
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
