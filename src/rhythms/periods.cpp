#include "crowdspin/rhythms/periods.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::rhythms {
namespace {

void require_usable(double period, std::string_view option, const PeriodRequest& request,
                    const Series& series) {
  if (period < signal::shortest_usable_period) {
    throw InputError("{}: a period of {} is shorter than two samples. Give at least {}.", option,
                     series.describe_length(period),
                     series.describe_length(signal::shortest_usable_period));
  }
  const double longest = signal::longest_usable_period(series.samples(), request.window_cycles);
  if (period > longest) {
    throw InputError(
        "{}: a window of {:g} cycles of {} does not fit in the record of {}. The longest usable "
        "period is {}.",
        option, request.window_cycles, series.describe_length(period),
        count_of(series.samples(), "sample"), series.describe_length(std::floor(longest)));
  }
}

/// The range. An end that was not given makes way for the other end and for the record's length.
std::pair<double, double> choose_range(const PeriodRequest& request, const Series& series,
                                       std::string& note) {
  constexpr double default_span = default_max_period / default_min_period;
  double shortest = request.shortest.value_or(default_min_period);
  if (request.longest) {
    if (!request.shortest && *request.longest <= shortest) {
      shortest = std::max(signal::shortest_usable_period, *request.longest / default_span);
    }
    return {shortest, *request.longest};
  }
  const double wanted =
      shortest < default_max_period ? default_max_period : shortest * default_span;
  // A window of half the record still leaves half of its times valid.
  const double roomy = signal::longest_usable_period(series.samples(), request.window_cycles) / 2;
  if (!request.shortest && roomy < shortest) {
    throw InputError(
        "The record of {} is too short for periods of {} and more. Use a longer record or a "
        "smaller --bin-width, or lower --min-period.",
        count_of(series.samples(), "sample"), series.describe_length(shortest));
  }
  const double longest = std::clamp(roomy, shortest, wanted);
  if (longest < wanted) {
    note = fmt::format("The periods end at {} rather than {}, because the record is short.",
                       series.describe_length(longest), series.describe_length(wanted));
  }
  return {shortest, longest};
}

}  // namespace

PeriodGrid choose_periods(const PeriodRequest& request, const Series& series) {
  if (request.shortest) require_usable(*request.shortest, "--min-period", request, series);
  if (request.longest) require_usable(*request.longest, "--max-period", request, series);
  for (const double band : request.bands) require_usable(band, "--bands", request, series);

  PeriodGrid grid;
  const auto [shortest, longest] = choose_range(request, series, grid.note);
  if (shortest > longest) {
    throw InputError("--min-period ({}) exceeds --max-period ({}). Swap them.",
                     series.describe_length(shortest), series.describe_length(longest));
  }
  const double ratio = std::pow(10, 1 / request.per_decade);
  const std::set<double> bands(request.bands.begin(), request.bands.end());
  grid.periods = geometric_grid(shortest, longest, ratio);
  for (const double band : bands) {
    std::erase_if(grid.periods, [&](double period) {
      return std::abs(std::log(period / band)) < std::log(ratio) / 2;
    });
  }
  grid.periods.insert(grid.periods.end(), bands.begin(), bands.end());
  std::ranges::sort(grid.periods);
  for (const double band : bands) {
    grid.bands.push_back(std::ranges::find(grid.periods, band) - grid.periods.begin());
  }
  return grid;
}

}  // namespace crowdspin::rhythms
