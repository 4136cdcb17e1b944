#include "crowdspin/rhythms/periods.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/rhythms/segments.hpp"

namespace crowdspin::rhythms {
namespace {

std::size_t longest_segment(const Series& series) {
  std::size_t longest = 0;
  for (const Segment segment : segments_of(series)) longest = std::max(longest, segment.size());
  return longest;
}

void require_usable(double period, std::string_view option, const PeriodRequest& request,
                    const Series& series) {
  if (period < signal::shortest_usable_period) {
    throw InputError("{}: a period of {} is shorter than two samples. Give at least {}.", option,
                     series.describe_length(period),
                     series.describe_length(signal::shortest_usable_period));
  }
  const double longest =
      signal::longest_usable_period(longest_segment(series), request.window_cycles);
  if (period > longest) {
    throw InputError(
        "{}: a window of {:g} cycles of {} does not fit in the {} of {}. The longest usable "
        "period is {}.",
        option, request.window_cycles, series.describe_length(period),
        series.segment_starts.empty() ? "record" : "longest segment",
        count_of(longest_segment(series), "sample"), series.describe_length(std::floor(longest)));
  }
}

/// An end that was not given makes way for the other.
std::pair<double, double> choose_range(const PeriodRequest& request, const Series& series) {
  const double longest = request.longest.value_or(
      signal::longest_usable_period(longest_segment(series), request.window_cycles));
  if (request.shortest) return {*request.shortest, longest};
  if (longest > default_min_period) return {default_min_period, longest};
  if (request.longest) return {signal::shortest_usable_period, longest};
  throw InputError(
      "A record or segment of {} is too short for {:g} cycles of {}. Use a longer one or a "
      "smaller --bin-width, or lower --window-cycles.",
      count_of(longest_segment(series), "sample"), request.window_cycles,
      series.describe_length(default_min_period));
}

}  // namespace

PeriodGrid choose_periods(const PeriodRequest& request, const Series& series) {
  if (request.shortest) require_usable(*request.shortest, "--min-period", request, series);
  if (request.longest) require_usable(*request.longest, "--max-period", request, series);
  for (const double band : request.bands) require_usable(band, "--bands", request, series);

  PeriodGrid grid;
  const auto [shortest, longest] = choose_range(request, series);
  if (shortest > longest) {
    throw InputError("--min-period ({}) exceeds --max-period ({}). Swap them.",
                     series.describe_length(shortest), series.describe_length(longest));
  }
  const double ratio = std::pow(10, 1 / request.per_decade);
  const std::set<double> bands(request.bands.begin(), request.bands.end());
  grid.periods = geometric_grid(shortest, longest, ratio);
  grid.periods.back() = std::min(grid.periods.back(), longest);  // Against rounding.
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
