#include "studies/rhythms/descriptions.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/rhythms/model_description.hpp"
#include "studies/common/minima.hpp"

namespace crowdspin::studies {
namespace {

/// A larger landscape costs as much as dozens of fits, which only the data is worth.
constexpr std::size_t most_described_channels = 18;
constexpr std::size_t range_subsets = 8;
constexpr std::size_t subsets_a_task = 10;

std::size_t subset_blocks(const RhythmsStudy& study) {
  return (study.settings.subsets + subsets_a_task - 1) / subsets_a_task;
}

/// One band of one surrogate.
struct Range {
  std::vector<double> heat_capacity;
  std::vector<double> zipf_probability;
  std::vector<double> zipf_slope;
  std::vector<double> transitions;
  std::vector<double> negative_coupling_share;
  std::vector<double> minima;
  std::vector<double> subset_ratio;
  std::vector<double> subset_peak_height;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(heat_capacity, zipf_probability, zipf_slope, transitions, negative_coupling_share,
            minima, subset_ratio, subset_peak_height);
  }
};

/// `values`, cut or filled with NaN to `size`.
std::vector<double> padded(std::vector<double> values, std::size_t size) {
  values.resize(size, NAN);
  return values;
}

double transitions(const rhythms::BandModel& band) { return band.spins.transitions(); }
double negative_coupling_share(const rhythms::BandModel& band) {
  return band.fit.model.negative_coupling_share();
}

Range describe_surrogate(const rhythms::BandModel& band, const RhythmsStudy& study,
                         std::size_t ranks, const RandomKey& key) {
  Range range;
  range.heat_capacity = band.capacity_per_channel();
  range.transitions = {transitions(band)};
  range.negative_coupling_share = {negative_coupling_share(band)};
  if (study.series.channels() <= most_described_channels) {
    const rhythms::ModelDescription description = rhythms::describe_model(band, key);
    range.zipf_probability = padded(description.model_zipf.probability, ranks);
    range.zipf_slope = {description.model_zipf.slope};
    range.minima = {band.fit.converged() ? description.minima.size() : missing};
  }
  for (const std::size_t size : rhythms::subset_sizes(study.series.channels())) {
    const rhythms::Subsets subsets =
        rhythms::fit_subsets(band, size, range_subsets, key.child(size));
    range.subset_ratio.push_back(quantile(subsets.multi_information_ratio, 0.5));
    range.subset_peak_height.push_back(mean(subsets.peak_height));
  }
  return range;
}

void put_ranges(Job& job, const RhythmsStudy& study, std::size_t bands, std::size_t ranks,
                const std::vector<Range>& ranges) {
  const auto put = [&](const std::string& name, auto member, const tasks::Shape& of_a_band) {
    tasks::Shape shape{range_surrogates, bands};
    append(shape, of_a_band);
    job.put("/range/" + name, {padded(joined(ranges, member), tasks::element_count(shape)), shape});
  };
  const std::size_t sizes = rhythms::subset_sizes(study.series.channels()).size();
  put("heat_capacity", &Range::heat_capacity, {study.settings.models.temperatures.size()});
  put("zipf_probability", &Range::zipf_probability, {ranks});
  put("zipf_slope", &Range::zipf_slope, {});
  put("transitions", &Range::transitions, {});
  put("negative_coupling_share", &Range::negative_coupling_share, {});
  put("minima", &Range::minima, {});
  put("multi_information_ratio", &Range::subset_ratio, {sizes});
  put("subset_peak_height", &Range::subset_peak_height, {sizes});
}

void put_minima(Job& job, const std::vector<rhythms::ModelDescription>& descriptions,
                std::size_t channels) {
  std::vector<std::size_t> bands;
  for (std::size_t band = 0; band < descriptions.size(); ++band) {
    bands.insert(bands.end(), descriptions[band].minima.size(), band);
  }
  job.put("/minima/band", bands);
  rhythms_minima.put(job, each(descriptions, &rhythms::ModelDescription::minima), channels);
}

/// Returns the number of ranks, which are the first of one fixed sequence in every Zipf plot.
std::size_t put_zipf(Job& job, const std::vector<rhythms::ModelDescription>& descriptions,
                     const std::vector<Controls>& controls) {
  std::vector<double> ranks;
  for (const rhythms::ModelDescription& description : descriptions) {
    if (description.model_zipf.rank.size() > ranks.size()) ranks = description.model_zipf.rank;
  }
  job.put("/zipf/rank", ranks);
  const auto put = [&](std::string_view name, const std::vector<maxent::Zipf>& plots) {
    job.put(fmt::format("/zipf/{}_probability", name),
            stack(plots, [&](const auto& z) { return padded(z.probability, ranks.size()); }));
    job.put(fmt::format("/zipf/{}_slope", name), each(plots, &maxent::Zipf::slope));
  };
  put("model", each(descriptions, &rhythms::ModelDescription::model_zipf));
  put("data", each(descriptions, &rhythms::ModelDescription::data_zipf));
  for (std::size_t c = 0; c < control_names.size(); ++c) {
    put(control_names[c], each(controls, [c](const Controls& band) { return band.zipf[c]; }));
  }
  return ranks.size();
}

void refit_subsets(Job& job, const RhythmsStudy& study, const BandModels& models,
                   const Stage& stage) {
  const std::vector<std::size_t> sizes = rhythms::subset_sizes(study.series.channels());
  const std::size_t count = study.settings.subsets;
  const std::size_t blocks = subset_blocks(study);
  const auto outcome = job.run(stage, [&](Task& task) {
    const std::size_t row = task.index() / blocks;
    const std::size_t left = count - task.index() % blocks * subsets_a_task;
    return rhythms::fit_subsets(models[row / sizes.size()], sizes[row % sizes.size()],
                                std::min(left, subsets_a_task),
                                job.key("subsets").child(task.index()));
  });
  std::vector<rhythms::Subsets> rows(models.size() * sizes.size());
  for (std::size_t task = 0; task < stage.tasks; ++task)
    rows[task / blocks].add(outcome.rows[task]);

  const auto put = [&](const std::string& name, auto member, std::size_t last) {
    job.put("/subsets/" + name, {joined(rows, member), {models.size(), sizes.size(), last}});
  };
  job.put("/subsets/size", sizes);
  put("multi_information_ratio", &rhythms::Subsets::multi_information_ratio, count);
  put("peak_height", &rhythms::Subsets::peak_height, count);
  put("heat_capacity", &rhythms::Subsets::heat_capacity, study.settings.models.temperatures.size());
}

}  // namespace

std::vector<Stage> band_description_stages(const RhythmsStudy& study, std::size_t bands) {
  const std::vector<std::size_t> sizes = rhythms::subset_sizes(study.series.channels());
  double subset_seconds = 0;
  for (const std::size_t size : sizes) {
    subset_seconds += 2 * maxent::fit_seconds(size, 100, maxent::Solver::newton);
  }
  Stage ranges = model_stage(study, "ranges", range_surrogates * bands, 1);
  ranges.task_seconds += range_subsets * subset_seconds;
  Stage landscapes = model_stage(study, "landscapes", bands, 1);
  const std::size_t channels = study.series.channels();
  const double states = channels <= maxent::max_exact_basin_spins ? std::exp2(channels) : 0;
  landscapes.task_seconds += 3e-7 * states;
  landscapes.task_bytes += 36 * states;
  return {landscapes,
          {.name = "subsets",
           .tasks = bands * sizes.size() * subset_blocks(study),
           .task_seconds = subsets_a_task * subset_seconds / std::max<std::size_t>(sizes.size(), 1),
           .row_bytes = 8.0 * (study.settings.models.temperatures.size() + 2 * subsets_a_task)},
          ranges};
}

void describe_models(Job& job, const RhythmsStudy& study, const Bands& bands,
                     const BandModels& models, const std::vector<Controls>& controls) {
  const std::vector<Stage> stages = band_description_stages(study, bands.size());
  const std::vector<rhythms::ModelDescription> descriptions =
      job.run(stages[0],
              [&](Task& task) {
                return rhythms::describe_model(models[task.index()],
                                               job.key("landscapes").child(task.index()));
              })
          .rows;
  job.put("/models/transitions", each(models, transitions));
  job.put("/models/negative_coupling_share", each(models, negative_coupling_share));
  put_minima(job, descriptions, study.series.channels());
  const std::size_t ranks = put_zipf(job, descriptions, controls);

  refit_subsets(job, study, models, stages[1]);
  const auto ranges = job.run(stages[2], [&](Task& task) {
    const std::size_t surrogate = task.index() / bands.size();
    const std::size_t band = task.index() % bands.size();
    return describe_surrogate(fit_surrogate(task, job, study, bands, surrogate, band).front(),
                              study, ranks, job.key("ranges").child(surrogate).child(band));
  });
  put_ranges(job, study, bands.size(), ranks, ranges.rows);
}

}  // namespace crowdspin::studies
