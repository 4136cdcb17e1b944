#include "studies/rhythms/links.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "crowdspin/core/parallel.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/signal/spectrum.hpp"

namespace crowdspin::studies {
namespace {

void average_links(const signal::LinkTrace& trace, std::size_t width, std::span<float> columns) {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const std::size_t end = std::min(trace.links.size(), (column + 1) * width);
    double links = 0;
    double usable = 0;
    for (std::size_t t = column * width; t < end; ++t) {
      links += trace.links[t];
      usable += trace.usable[t];
    }
    columns[column] = usable > 0 ? links / (end - column * width) : NAN;
  }
}

std::vector<double> find_thresholds(Job& job, const RhythmsStudy& study,
                                    const signal::SurrogateSource& source) {
  const std::size_t periods = study.grid.periods.size();
  const auto outcome = job.run(threshold_stage(study), [&](Task& task) {
    auto& maker = task.scratch([&] { return signal::SurrogateMaker(source); });
    auto& locking =
        task.scratch([&] { return signal::Locking(study.series.values, study.locking); });
    task.prepare(task.index(),
                 [&] { locking.load_surrogate(maker, job.key("threshold").child(task.index())); });
    for (auto& period = task.state([] { return std::size_t{0}; }); period < periods;) {
      locking.add_histogram(period, histogram_of(task, period));
      if (++period < periods) task.pause_point(1.0 * period / periods);
    }
  });
  return thresholds_of(outcome.sum, study);
}

void put_activity(Job& job, const RhythmsStudy& study) {
  const Matrix<std::uint8_t> activity = study.locking_at(std::array<std::size_t, 1>{0}).activity();
  std::vector<double> shares;
  for (std::size_t c = 0; c < activity.rows(); ++c) {
    shares.push_back(static_cast<double>(std::ranges::count(activity.row(c), 1)) /
                     activity.columns());
  }
  job.put("/sync/active_share", shares);
  const auto [least, most] = std::ranges::minmax(shares);
  std::string active = fmt::format("{:.0f}%", 100 * least);
  if (std::lround(100 * least) != std::lround(100 * most)) {
    active += fmt::format(" to {:.0f}%", 100 * most);
  }
  const double omega = 2 * std::numbers::pi * study.locking.wavelet_width;
  job.say(
      "{} from {} to {}, by Morlet wavelets with omega0 = {:.3g} (n_cycles = {:.3g} in MNE). "
      "Channels are active {} of the time.",
      count_of(study.grid.periods.size(), "period"), study.describe_period(0),
      study.describe_period(study.grid.periods.size() - 1), omega, omega, active);
}

}  // namespace

std::size_t link_column_width(const RhythmsStudy& study) {
  constexpr std::size_t most_columns = 1 << 15;
  return (study.series.samples() + most_columns - 1) / most_columns;
}

Matrix<double> threshold_series(const RhythmsStudy& study) {
  Matrix<double> values = study.series.values;
  if (study.threshold_surrogate.method == signal::SurrogateMethod::shift) return values;
  // The wavelet at the longest period still feels a line at twice that.
  parallel_for(values.rows(), [&](std::size_t c) {
    std::ranges::copy(signal::without_lines(values.row(c), 2 * study.grid.periods.back()),
                      values.row(c).begin());
  });
  return values;
}

float link_rate(signal::Locking& locking, std::size_t period, double threshold) {
  const signal::LinkCount count = locking.count_links(period, threshold);
  return count.usable > 0 ? static_cast<float>(1.0 * count.links / count.usable) : NAN;
}

std::span<std::int64_t> histogram_of(Task& task, std::size_t number) {
  return task.sum().subspan(number * signal::locking_bins, signal::locking_bins);
}

std::vector<double> thresholds_of(std::span<const std::int64_t> sum, const RhythmsStudy& study) {
  std::vector<double> thresholds(sum.size() / signal::locking_bins);
  for (std::size_t i = 0; i < thresholds.size(); ++i) {
    thresholds[i] = signal::link_threshold(
        sum.subspan(i * signal::locking_bins, signal::locking_bins), study.locking);
  }
  return thresholds;
}

Stage threshold_stage(const RhythmsStudy& study) {
  const std::size_t channels = study.series.channels();
  const std::size_t samples = study.series.samples();
  const std::size_t periods = study.grid.periods.size();
  return {.name = "threshold",
          .tasks = study.settings.threshold_surrogates,
          .task_seconds =
              study.locking_seconds(periods) +
              signal::SurrogateMaker::seconds_needed(channels, samples, study.threshold_surrogate),
          .task_bytes = study.locking_bytes() + signal::SurrogateMaker::bytes_needed(
                                                    channels, samples, study.threshold_surrogate),
          .sum_size = periods * signal::locking_bins};
}

Stage links_stage(const RhythmsStudy& study) {
  const std::size_t periods = study.grid.periods.size();
  const std::size_t width = link_column_width(study);
  return {.name = "links",
          .tasks = periods,
          .task_seconds = 5 * study.locking_seconds(periods) / periods,
          .task_bytes = study.locking_bytes(),
          .row_bytes = sizeof(double),
          .slabs = {{"/sync/links",
                     {periods, (study.series.samples() + width - 1) / width},
                     tasks::element_of<float>}}};
}

Links find_links(Job& job, const RhythmsStudy& study, const signal::SurrogateSource& source) {
  Links links{.threshold = find_thresholds(job, study, source), .rate = {}};
  const std::size_t width = link_column_width(study);
  const auto measure = [&](Task& task) -> double {
    auto& locking =
        task.scratch([&] { return signal::Locking(study.series.values, study.locking); });
    const std::size_t period = task.index();
    average_links(locking.trace_links(period, links.threshold[period]), width, task.slab<float>());
    return link_rate(locking, period, links.threshold[period]);
  };
  links.rate = job.run(links_stage(study), measure).rows;

  job.put("/sync/period", study.grid.periods);
  job.put("/sync/threshold", links.threshold);
  job.put("/sync/link_rate", links.rate);
  job.put("/sync/links_step", width);
  job.put("/sync/activity_window", study.locking.activity_window);
  put_activity(job, study);
  return links;
}

}  // namespace crowdspin::studies
