#include "crowdspin/studies/synth.hpp"

#include <fmt/ranges.h>

#include "crowdspin/signal/locking.hpp"
#include "studies/common/series.hpp"

namespace crowdspin::studies {
namespace {

signal::SyntheticSettings with_rhythms(const SynthSettings& settings, const settings::Given& given,
                                       const Series& clock) {
  signal::SyntheticSettings made = settings.series;
  std::vector<double>& periods = made.rhythms.periods;
  for (const Duration period : settings.rhythms) {
    periods.push_back(clock.to_samples(period, "--rhythms"));
    if (periods.back() <= signal::shortest_usable_period || periods.back() > made.samples) {
      throw InputError(
          "--rhythms: a period of {} must be longer than two bins ({}) and no longer than the "
          "record ({})",
          clock.describe_length(periods.back()), clock.describe_length(2),
          clock.describe_length(made.samples));
    }
  }
  if (periods.empty() && made.kind == signal::SyntheticKind::protest) {
    periods.assign(signal::protest_periods.begin(), signal::protest_periods.end());
  }
  if (periods.size() > 100) throw InputError("--rhythms takes at most 100 periods");
  if (periods.empty()) {
    given.refuse({"strength", "episode-cycles", "episode-share", "participation"},
                 "without --rhythms");
  }
  if (periods.size() < 2) given.refuse({"coupling-lag"}, "with fewer than two --rhythms");
  if (!settings.coupling_lag) return made;
  const double lag = clock.to_samples(*settings.coupling_lag, "--coupling-lag");
  if (lag >= made.samples) {
    throw InputError("--coupling-lag must be shorter than the record ({})",
                     clock.describe_length(made.samples));
  }
  made.rhythms.coupling_lag = lag;
  return made;
}

std::string describe_rhythms(const signal::PlantedRhythms& rhythms, const Series& clock) {
  if (rhythms.periods.empty()) return "no planted rhythm";
  std::vector<double> minutes = rhythms.periods;
  for (double& period : minutes) period *= clock.step / 60;
  return fmt::format(
      "planted periods {:g} min at strength {:g} in {}", fmt::join(minutes, ", "), rhythms.strength,
      rhythms.coupling_lag ? fmt::format("episodes that pass from fast to slow in {:g} min",
                                         *rhythms.coupling_lag * clock.step / 60)
                           : "independent episodes");
}

}  // namespace

void SynthSettings::declare(settings::Set& set) {
  set.add("kind", series.kind,
          settings::choices_of<signal::SyntheticKind>(signal::synthetic_kind_names),
          "A protest with planted rhythms, or a background of independent channels");
  set.add("channels", series.channels, "Channels, whose mean rates spread over a factor of 40")
      .within(1, 10'000);
  set.add("samples", series.samples, "Bins of a minute, or of 15 minutes for commute")
      .within(2, 100'000'000);

  signal::PlantedRhythms& planted = series.rhythms;
  set.section("Planted rhythms");
  set.add("rhythms", rhythms,
          fmt::format("Their periods; by default {} minutes in a protest, and none in other kinds",
                      fmt::join(signal::protest_periods, ", ")));
  set.add("strength", planted.strength, "How far a rhythm moves the rates, as a share of them")
      .within(0, 1);
  set.add("episode-cycles", planted.episode_cycles, "The mean length of a rhythm's episodes")
      .within(1, 1e6);
  set.add("episode-share", planted.episode_share, "The share of the time that episodes take")
      .within(0.001, 1);
  set.add("participation", planted.participation, "The chance that a channel joins an episode")
      .within(0, 1);
  set.add("coupling-lag", coupling_lag,
          "Each rhythm repeats the next faster one's episodes this much later; without it, "
          "their episodes are independent");
}

const Catalogue& synth_datasets() {
  static const Catalogue catalogue = series_datasets();
  return catalogue;
}

tasks::Results run(const SynthSettings& settings, tasks::Executor& executor) {
  Job job(settings, executor, synth_datasets());
  const Series clock{.names = {},
                     .values = {},
                     .step = signal::synthetic_step(settings.series.kind),
                     .has_clock = true};
  const signal::SyntheticSettings made = with_rhythms(settings, job.given(), clock);
  const double values = static_cast<double>(made.channels) * made.samples;
  job.plan({}, 8 * values + 24.0 * made.samples, 3 * values + 20.0 * made.samples,
           "Use fewer --channels or --samples.");

  const std::string origin = fmt::format(
      "synthetic series of kind {} ({} x {} counts; bins of {}; seed {}) with {}",
      signal::synthetic_kind_names.at(static_cast<std::size_t>(made.kind)), made.channels,
      made.samples, clock.describe_length(1), settings.seed, describe_rhythms(made.rhythms, clock));
  job.say("Made a {}.", origin);
  if (executor.keeps_results()) put_series(job, signal::synthesize(made, job.key("synth")));
  job.annotate("/series", "origin", origin);
  return job.finish();
}

}  // namespace crowdspin::studies
