#include "studies/rhythms/study.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/frequency.hpp"
#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/magnitude.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/rhythms/covariates.hpp"
#include "studies/common/cycles.hpp"
#include "studies/common/grids.hpp"

namespace crowdspin::studies {
namespace {

constexpr std::size_t most_given_bands = 64;

RhythmsSettings with_ordered_temperatures(RhythmsSettings settings) {
  settings.models.temperatures = temperature_grid(settings.models.temperatures);
  return settings;
}

bool varies(std::span<const double> values) {
  const auto first = std::ranges::find_if_not(values, is_missing);
  return std::any_of(first, values.end(), [&](double x) { return !is_missing(x) && x != *first; });
}

Series without_still_channels(Job& job, Series series) {
  std::vector<std::size_t> kept;
  std::vector<std::string> kept_names;
  std::vector<std::string> dropped;
  for (std::size_t c = 0; c < series.channels(); ++c) {
    const bool keep = varies(series.values.row(c));
    if (keep) kept.push_back(c);
    (keep ? kept_names : dropped).push_back(series.names[c]);
  }
  const std::string still =
      dropped.empty() ? "" : fmt::format(" Empty or constant: {}.", list_names(dropped));
  if (kept.size() < 2) {
    throw InputError("Links need two channels that vary, and --input has {}.{} Give more channels.",
                     kept.size(), still);
  }
  if (dropped.empty()) return series;
  job.say("Left out {}.{}", count_of(dropped.size(), "channel"), still);
  Matrix<double> values(kept.size(), series.samples());
  for (std::size_t c = 0; c < kept.size(); ++c) {
    std::ranges::copy(series.values.row(kept[c]), values.row(c).begin());
  }
  series.values = std::move(values);
  series.names = std::move(kept_names);
  return series;
}

rhythms::PeriodGrid period_grid(const RhythmsSettings& settings, const Series& series) {
  rhythms::PeriodRequest request;
  request.per_decade = settings.periods_per_decade;
  request.window_cycles = settings.locking.window_cycles;
  if (settings.min_period)
    request.shortest = series.to_samples(*settings.min_period, "--min-period");
  if (settings.max_period)
    request.longest = series.to_samples(*settings.max_period, "--max-period");
  if (settings.bands != "auto") {
    for (const Duration band : parse_option("--bands", settings.bands, parse_duration_grid)) {
      request.bands.push_back(series.to_samples(band, "--bands"));
    }
  }
  if (request.bands.size() > most_given_bands) {
    throw InputError("--bands: {} are too many. Give at most {}.", request.bands.size(),
                     most_given_bands);
  }
  return rhythms::choose_periods(request, series);
}

/// Leaves of `series` what is to be analysed, which has no unit. Returns the shares that the
/// covariates explain.
std::vector<double> take_out_what_is_known(Job& job, Series& series) {
  for (std::size_t c = 0; c < series.channels(); ++c) remove_magnitude(series.values.row(c));
  rhythms::level_segments(series);
  if (series.covariate_names.empty()) return {};
  std::vector<double> explained = job.once([&] { return rhythms::remove_covariates(series); });
  series.values = job.once([&] { return series.values; });
  return explained;
}

signal::LockingSettings locking_settings(const RhythmsSettings& settings, const Series& series,
                                         const std::vector<double>& periods) {
  constexpr double papers_activity_window = 30;
  signal::LockingSettings locking = settings.locking.resolve(series, periods);
  if (!settings.min_period && !settings.locking.activity_length) {
    locking.activity_window = papers_activity_window;
  }
  return locking;
}

/// Those of the residuals and, where the swell would have taken a rhythm with it, of the channels.
rhythms::Lines lines_about_swell(const RhythmsStudy& study) {
  const std::vector<double>& periods = study.grid.periods;
  rhythms::Lines lines = rhythms::find_lines(study.chain_shifts().moving(), periods);
  if (study.shortest_swell > periods.back()) return lines;
  const rhythms::Lines slow = rhythms::find_lines(study.shifts.moving(), periods);
  const auto is_slow = [&](std::size_t at) { return periods[at] >= study.shortest_swell; };
  for (const auto kind : {&rhythms::Lines::of_channels, &rhythms::Lines::of_sum}) {
    std::erase_if(lines.*kind, is_slow);
    std::ranges::copy_if(slow.*kind, std::back_inserter(lines.*kind), is_slow);
  }
  return lines;
}

/// Every lag must leave terms among the times at which a band is valid. Bands that are sought may
/// be so slow that none is; lags are made for those whose window takes up to half of a segment.
std::vector<std::size_t> lag_grid(const RhythmsStudy& study) {
  const double length = 1.0 * study.series.samples() / (study.series.segment_starts.size() + 1);
  const double cycles = study.locking.window_cycles;
  const double window = study.finds_bands()
                            ? std::min(cycles * study.grid.periods.back(), length / 2)
                            : cycles * study.grid.periods[study.grid.bands.back()];
  const auto longest = static_cast<std::size_t>(std::max(1.0, (length - window) / 2));
  if (study.settings.lags.empty()) {
    return information::default_lags(std::min<std::size_t>(512, longest));
  }
  return whole_lags(study.series, study.settings.lags, longest);
}

}  // namespace

RhythmsStudy::RhythmsStudy(Job& job, const RhythmsSettings& options, Series data)
    : settings(with_ordered_temperatures(options)),
      series(without_still_channels(job, std::move(data))),
      input(series.values),
      explained(take_out_what_is_known(job, series)),
      grid(period_grid(settings, series)),
      locking(locking_settings(settings, series, grid.periods)),
      steady(steady_cycles(job, settings.cycle, series)),
      cycle(cycle_of_shifts(job, settings.cycle, series, steady)),
      threshold_surrogate(settings.surrogate.resolve(series, 2 * grid.periods.back())),
      embedding{.boundaries = series.segment_starts},
      shifts(series, cycle, each(steady, &rhythms::SteadyCycle::period)),
      background("none") {
  if (settings.until != Until::sync && series.channels() > maxent::max_spins) {
    throw InputError("Models take at most {} channels, not {}. Use --top, or --until sync.",
                     maxent::max_spins, series.channels());
  }
  threshold_surrogate.cycle = std::llround(cycle.length);
  lags = lag_grid(*this);
  if (!series.segment_starts.empty()) {
    if (finds_bands()) lines = rhythms::find_lines(series.values, grid.periods);
    return;
  }
  rhythms::Background shared = rhythms::Background::fit(series, cycle);
  if (shared.has_weekend() || shared.has_swell()) {
    background = shared.has_weekend() ? "weekends" : "swell";
  }
  if (shared.has_swell()) shortest_swell = shared.shortest_swell();
  background_shifts.emplace(series, cycle, each(steady, &rhythms::SteadyCycle::period),
                            std::move(shared));
  if (finds_bands()) lines = lines_about_swell(*this);
  if (background == "none") background_shifts.reset();
}

std::string RhythmsStudy::describe_cycle(double period) const {
  std::string length = series.describe_length(period);
  if (!series.has_clock || series.step >= 1) return length;
  return fmt::format("{} ({})", length, describe_hertz(1 / (period * series.step)));
}

double RhythmsStudy::locking_bytes() const {
  return signal::Locking::bytes_needed(series.channels(), series.samples(), locking) +
         sizeof(double) * series.samples();
}

double RhythmsStudy::locking_seconds(std::size_t periods) const {
  constexpr double share_of_loading = 0.1;
  return signal::Locking::seconds_needed(series.channels(), series.samples(), locking) *
         (share_of_loading + (1 - share_of_loading) * periods / grid.periods.size());
}

signal::Locking RhythmsStudy::locking_at(std::span<const std::size_t> periods) const {
  signal::LockingSettings chosen = locking;
  chosen.periods.clear();
  for (const std::size_t period : periods) chosen.periods.push_back(grid.periods[period]);
  return {series.values, chosen};
}

}  // namespace crowdspin::studies
