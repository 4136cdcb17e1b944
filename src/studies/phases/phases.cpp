#include "crowdspin/studies/phases.hpp"

#include <algorithm>
#include <complex>

#include "crowdspin/signal/wavelet.hpp"
#include "studies/common/series.hpp"

namespace crowdspin::studies {
namespace {

void declare_wavelet_width(settings::Set& set, double& wavelet_width) {
  set.add("wavelet-width", wavelet_width, "The deviation of the wavelet's Gaussian")
      .within(0.5, 4)
      .unit("periods");
}

void declare_periods(settings::Set& set, std::vector<Duration>& periods) {
  set.add("periods", periods, "The periods; a bare number counts samples").required();
}

std::vector<double> periods_in_samples(const Series& series, const std::vector<Duration>& given,
                                       double longest) {
  std::vector<double> periods;
  for (const Duration length : given) {
    const double period = periods.emplace_back(series.to_samples(length, "--periods"));
    if (period >= signal::shortest_usable_period && period <= longest) continue;
    throw InputError("--periods: {} does not suit this record. Give periods from {} to {}.",
                     series.describe_length(period),
                     series.describe_length(signal::shortest_usable_period),
                     series.describe_length(longest));
  }
  return periods;
}

template <class Work>
tasks::Results fill_slabs(Job& job, const Series& series, const std::vector<double>& periods,
                          const Stage& stage, const Work& work) {
  job.plan({stage}, 16.0 * series.values.flat().size(), 0, "Use fewer --periods or channels.");
  job.run(stage, work);
  job.put("/phases/period", periods);
  put_series(job, series);
  return job.finish();
}

}  // namespace

void LockingChoice::declare(settings::Set& set) {
  set.add("window-cycles", window_cycles, "The window over which locking is measured")
      .within(2, 1000)
      .unit("periods");
  declare_wavelet_width(set, wavelet_width);
  set.add("measure", measure,
          {{"locking", signal::Measure::locking}, {"lagged", signal::Measure::lagged}},
          "lagged discounts locking without delay, for sensors that pick up the same sources");
  set.add("activity-level", activity_level,
          "A channel is active above this share of its mean; 0 turns the mask off")
      .within(0, 10);
  set.add("activity-window", activity_length,
          "The window of that moving mean; by default 3 shortest periods, or 30 samples where "
          "these are not given");
}

void LockingChoice::refuse_idle(const settings::Given& given) const {
  if (activity_level == 0) given.refuse({"activity-window"}, "with --activity-level 0");
}

signal::LockingSettings LockingChoice::resolve(const Series& series,
                                               std::vector<double> chosen_periods) const {
  signal::LockingSettings resolved = static_cast<const signal::LockingSettings&>(*this);
  resolved.periods = std::move(chosen_periods);
  resolved.segment_starts = series.segment_starts;
  resolved.activity_window = activity_length
                                 ? series.to_samples(*activity_length, "--activity-window")
                                 : 3 * std::ranges::min(resolved.periods);
  return resolved;
}

void WaveletSettings::declare(settings::Set& set) {
  declare_periods(set, periods);
  declare_wavelet_width(set, wavelet_width);
}

void PairLockingSettings::declare(settings::Set& set) {
  declare_periods(set, periods);
  locking.declare(set);
}

const Catalogue& phase_datasets() {
  using enum tasks::Drift;
  static const Catalogue catalogue = series_datasets().add(
      {{{"/phases/period", "period", "samples", rounding, "The periods"},
        {"/phases/wavelet", "channel period time part", "as in the input", rounding,
         "Morlet coefficients"},
        {"/phases/locking", "period channel partner time", "1", rounding,
         "Each pair's locking; NaN where it is not usable, and on the diagonal"}},
       {{"part", tasks::Axis::Kind::names, "", {"real", "imaginary"}}}});
  return catalogue;
}

tasks::Results run(const Series& series, const WaveletSettings& settings,
                   tasks::Executor& executor) {
  Job job(settings, executor, phase_datasets());
  check_series(series);
  const std::size_t samples = series.samples();
  const auto periods = periods_in_samples(series, settings.periods, static_cast<double>(samples));
  const Stage stage{.name = "wavelets",
                    .tasks = series.channels() * periods.size(),
                    .task_seconds = 2e-8 * samples,
                    .task_bytes = 64.0 * samples,
                    .slabs = {{"/phases/wavelet",
                               {series.channels(), periods.size(), samples, 2},
                               tasks::element_of<double>}}};
  return fill_slabs(job, series, periods, stage, [&](Task& task) {
    const auto coefficients =
        signal::morlet_transform(series.values.row(task.index() / periods.size()),
                                 periods[task.index() % periods.size()], settings.wavelet_width);
    std::copy_n(reinterpret_cast<const double*>(coefficients.data()), 2 * samples,
                task.slab<double>().begin());
  });
}

tasks::Results run(const Series& series, const PairLockingSettings& settings,
                   tasks::Executor& executor) {
  Job job(settings, executor, phase_datasets());
  check_series(series);
  const std::size_t channels = series.channels();
  const std::size_t samples = series.samples();
  if (channels < 2) throw InputError("Locking needs two channels, and --input has one.");
  const double longest = signal::longest_usable_period(samples, settings.locking.window_cycles);
  const signal::LockingSettings locking =
      settings.locking.resolve(series, periods_in_samples(series, settings.periods, longest));
  const Stage stage{.name = "locking",
                    .tasks = locking.periods.size(),
                    .task_seconds = 3e-9 * channels * channels * samples,
                    .task_bytes = signal::Locking::bytes_needed(channels, samples, locking),
                    .slabs = {{"/phases/locking",
                               {locking.periods.size(), channels, channels, samples},
                               tasks::element_of<float>}}};
  return fill_slabs(job, series, locking.periods, stage, [&](Task& task) {
    task.scratch([&] { return signal::Locking(series.values, locking); })
        .measure(task.index(), task.slab<float>());
  });
}

}  // namespace crowdspin::studies
