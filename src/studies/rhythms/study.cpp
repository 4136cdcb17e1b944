#include "studies/rhythms/study.hpp"

#include <algorithm>
#include <cmath>

#include "studies/common/grids.hpp"
#include "crowdspin/rhythms/bands.hpp"
#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/information/transfer.hpp"

namespace crowdspin::studies {
namespace {

constexpr std::size_t most_given_bands = 64;

/// The value of an option that is either a keyword or what `parse` reads.
template <class Parse>
auto parse_option(std::string_view option, const std::string& text, const Parse& parse) {
  try {
    return parse(text);
  } catch (const InputError& error) {
    throw InputError("{}: {}", option, error.what());
  }
}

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

rhythms::Cycle shared_cycle(Job& job, const RhythmsSettings& settings, const Series& series) {
  if (settings.cycle == "none") return {};
  if (settings.cycle == "auto") return job.once([&] { return rhythms::detect_cycle(series); });
  const Duration length = parse_option("--cycle", settings.cycle, parse_duration);
  return rhythms::given_cycle(series.to_samples(length, "--cycle"), series);
}

/// Every lag must leave terms among the times at which the slowest possible band is valid.
std::vector<std::size_t> lag_grid(const RhythmsStudy& study) {
  const double slowest =
      study.finds_bands() ? study.grid.periods.back() : study.grid.periods[study.grid.bands.back()];
  const double valid = study.series.samples() - study.locking.window_cycles * slowest;
  const auto longest = static_cast<std::size_t>(std::max(1.0, valid / 2));
  if (study.settings.lags.empty())
    return information::default_lags(std::min<std::size_t>(512, longest));
  return whole_lags(study.series, study.settings.lags, longest);
}

}  // namespace

RhythmsStudy::RhythmsStudy(Job& job, const RhythmsSettings& options, Series data)
    : settings(with_ordered_temperatures(options)),
      series(without_still_channels(job, std::move(data))),
      grid(period_grid(settings, series)),
      locking(settings.locking.resolve(series, grid.periods)),
      cycle(shared_cycle(job, settings, series)),
      threshold_surrogate(settings.surrogate.resolve(series, 2 * grid.periods.back())),
      shifts(series.values, cycle),
      background("none") {
  if (!grid.note.empty()) job.note("{}", grid.note);
  if (settings.until != Until::sync && series.channels() > maxent::max_spins) {
    throw InputError("Models take at most {} channels, not {}. Use --top, or --until sync.",
                     maxent::max_spins, series.channels());
  }
  threshold_surrogate.cycle = std::llround(cycle.length);
  lags = lag_grid(*this);
  rhythms::Background shared = rhythms::Background::fit(series, cycle);
  if (finds_bands()) power = rhythms::mean_power(shared.residuals(), grid.periods);
  if (shared.has_weekend() || shared.has_swell()) {
    background = shared.has_weekend() ? "weekends" : "swell";
    background_shifts.emplace(series.values, cycle, std::move(shared));
  }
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
