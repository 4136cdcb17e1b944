#include "commands/rhythms/stability.hpp"

#include <array>
#include <numeric>

#include "commands/rhythms/links.hpp"
#include "commands/rows.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::commands::rhythms {
namespace {

constexpr std::array<double, 6> stability_widths{0.5, 0.7, 1, 1.4, 2, 2.8};
constexpr std::size_t stability_periods = 4;
constexpr std::size_t stability_threshold_surrogates = 16;
constexpr std::size_t stability_surrogates = 9;

/// A workspace for each width, on a few periods that spread over the grid.
std::vector<signal::Locking> lockings_by_width(const Study& study, std::vector<double> periods) {
  signal::LockingSettings settings = study.locking;
  settings.periods = std::move(periods);
  std::vector<signal::Locking> lockings;
  for (const double width : stability_widths) {
    settings.wavelet_width = width;
    lockings.emplace_back(study.series.values, settings);
  }
  return lockings;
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

std::vector<Stage> stability_stages(const Study& study) {
  const double seconds = stability_widths.size() * study.locking_seconds(2 * stability_periods);
  const double bytes = stability_widths.size() * study.locking_bytes();
  return {{.name = "stability_threshold",
           .tasks = stability_threshold_surrogates,
           .task_seconds = seconds,
           .task_bytes = bytes + threshold_stage(study).task_bytes,
           .sum_size = stability_widths.size() * stability_periods * signal::locking_bins},
          {.name = "stability",
           .tasks = 1 + stability_surrogates,
           .task_seconds = 2 * seconds,
           .task_bytes = bytes}};
}

void measure_stability(Job& job, const Study& study, const signal::SurrogateSource& source) {
  const std::vector<Stage> stages = stability_stages(study);
  std::vector<double> periods(stability_periods);
  for (std::size_t i = 0; i < periods.size(); ++i) {
    periods[i] = study.grid.periods[(2 * i + 1) * study.grid.periods.size() / (2 * periods.size())];
  }
  const auto make_lockings = [&] { return lockings_by_width(study, periods); };

  // A wider wavelet locks more by chance, so each width has its own threshold.
  const auto histograms = job.run(stages[0], [&](Task& task) {
    auto& lockings = task.scratch(make_lockings);
    task.scratch([&] { return signal::SurrogateMaker(source); })
        .make(job.key("threshold").child(task.index()),
              [&](std::size_t channel, std::span<const double> values) {
                for (signal::Locking& locking : lockings) locking.load_channel(channel, values);
              });
    for (std::size_t i = 0; i < lockings.size() * periods.size(); ++i) {
      lockings[i / periods.size()].add_histogram(
          i % periods.size(), task.sum().subspan(i * signal::locking_bins, signal::locking_bins));
    }
  });
  const std::vector<double> thresholds = thresholds_of(histograms.sum, study);

  // The first task is the data.
  const auto rates = job.run(stages[1], [&](Task& task) {
    std::vector<double> by_width;
    for (signal::Locking& locking : task.scratch(make_lockings)) {
      if (task.index() == 0) {
        locking.load_data();
      } else {
        study.chain_shifts().load(job.key("stability").child(task.index()), locking);
      }
      by_width.push_back(change_rate(
          locking, periods, std::span(thresholds).subspan(by_width.size() * periods.size())));
    }
    return by_width;
  });
  constexpr std::string_view unit = "changes per pair and cycle";
  job.put("/stability/wavelet_width", stability_widths, "periods");
  job.put("/stability/period", periods, "samples");
  job.put("/stability/change_rate", rates.rows.front(), unit);
  job.put("/stability/surrogate_change_rate", stack({rates.rows.begin() + 1, rates.rows.end()}),
          unit);
}

}  // namespace crowdspin::commands::rhythms
