#include "studies/rhythms/stability.hpp"

#include <array>
#include <numeric>
#include <optional>

#include "crowdspin/core/statistics.hpp"
#include "studies/rhythms/links.hpp"

namespace crowdspin::studies {
namespace {

constexpr std::array<double, 6> stability_widths{0.5, 0.7, 1, 1.4, 2, 2.8};
constexpr std::size_t stability_periods = 4;
constexpr std::size_t stability_threshold_surrogates = 16;
constexpr std::size_t stability_surrogates = 9;

constexpr std::size_t width_count = stability_widths.size();

/// The workspace for the task's width. A task is one width of one series.
signal::Locking& locking_for(Task& task, const RhythmsStudy& study,
                             const std::vector<double>& periods) {
  using Lockings = std::array<std::optional<signal::Locking>, width_count>;
  const std::size_t width = task.index() % width_count;
  std::optional<signal::Locking>& locking = task.scratch([] { return Lockings(); })[width];
  if (locking) return *locking;
  signal::LockingSettings settings = study.locking;
  settings.periods = periods;
  settings.wavelet_width = stability_widths[width];
  return locking.emplace(study.series.values, settings);
}

/// The beginnings and ends of links, for each cycle of a usable pair, averaged over the periods.
double change_rate(signal::Locking& locking, std::span<const double> periods,
                   std::span<const double> thresholds) {
  std::vector<double> rates;
  for (std::size_t i = 0; i < periods.size(); ++i) {
    const signal::LinkTrace trace = locking.trace_links(i, thresholds[i]);
    const double usable = std::accumulate(trace.usable.begin(), trace.usable.end(), 0.0);
    if (usable > 0) rates.push_back(trace.changes * periods[i] / usable);
  }
  return mean(rates);
}

}  // namespace

std::vector<Stage> stability_stages(const RhythmsStudy& study) {
  const double seconds = study.locking_seconds(2 * stability_periods);
  const double bytes = width_count * study.locking_bytes();
  const double series_bytes = sizeof(double) * study.series.values.flat().size();
  return {{.name = "stability_threshold",
           .tasks = stability_threshold_surrogates * width_count,
           .task_seconds = seconds,
           .task_bytes = bytes + series_bytes + threshold_stage(study).task_bytes,
           .sum_size = width_count * stability_periods * signal::locking_bins},
          {.name = "stability",
           .tasks = (1 + stability_surrogates) * width_count,
           .task_seconds = 2 * seconds,
           .task_bytes = bytes}};
}

void measure_stability(Job& job, const RhythmsStudy& study, const signal::SurrogateSource& source) {
  const std::vector<Stage> stages = stability_stages(study);
  std::vector<double> periods(stability_periods);
  for (std::size_t i = 0; i < periods.size(); ++i) {
    periods[i] = study.grid.periods[(2 * i + 1) * study.grid.periods.size() / (2 * periods.size())];
  }
  const auto first_period = [](const Task& task) {
    return task.index() % width_count * stability_periods;
  };

  // A wider wavelet locks more by chance, so each width has its own threshold.
  const auto histograms = job.run(stages[0], [&](Task& task) {
    const std::size_t surrogate = task.index() / width_count;
    auto& values = task.scratch([] { return Matrix<double>(); });
    task.prepare(surrogate, [&] {
      values = task.scratch([&] { return signal::SurrogateMaker(source); })
                   .make(job.key("threshold").child(surrogate));
    });
    signal::Locking& locking = locking_for(task, study, periods);
    locking.load(values);
    for (std::size_t i = 0; i < periods.size(); ++i) {
      locking.add_histogram(i, histogram_of(task, first_period(task) + i));
    }
  });
  const std::vector<double> thresholds = thresholds_of(histograms.sum, study);

  // The first series is the data.
  const auto outcome = job.run(stages[1], [&](Task& task) {
    const std::size_t series = task.index() / width_count;
    signal::Locking& locking = locking_for(task, study, periods);
    if (series == 0) {
      locking.load(study.series.values);
    } else {
      study.chain_shifts().load(job.key("stability").child(series), locking);
    }
    return change_rate(locking, periods, std::span(thresholds).subspan(first_period(task)));
  });
  const std::span rates(outcome.rows);
  job.put("/stability/wavelet_width", stability_widths);
  job.put("/stability/period", periods);
  job.put("/stability/change_rate", rates.first(width_count));
  job.put("/stability/surrogate_change_rate",
          {rates.subspan(width_count), {stability_surrogates, width_count}});
}

}  // namespace crowdspin::studies
