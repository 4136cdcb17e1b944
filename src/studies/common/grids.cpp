#include "studies/common/grids.hpp"

#include <algorithm>
#include <set>

#include "crowdspin/core/error.hpp"

namespace crowdspin::studies {

std::vector<std::size_t> whole_lags(const Series& series, std::span<const Duration> given,
                                    std::size_t longest) {
  std::set<std::size_t> lags;
  for (const Duration duration : given) {
    const double lag = series.to_samples(duration, "--lags");
    if (lag < 1 - 1e-9 || lag > longest || std::abs(lag - std::round(lag)) > 1e-6) {
      throw InputError("--lags: {} does not suit. Give whole numbers of samples, from {} to {}.",
                       series.describe_length(lag), series.describe_length(1),
                       series.describe_length(longest));
    }
    lags.insert(std::llround(lag));
  }
  return {lags.begin(), lags.end()};
}

std::vector<double> temperature_grid(std::vector<double> given) {
  std::ranges::sort(given);
  given.erase(std::unique(given.begin(), given.end()), given.end());
  if (given.size() > 10'000 || given.back() > 1000 * given.front()) {
    throw InputError(
        "--temperatures: give at most 10,000, with the highest at most 1,000 times the lowest.");
  }
  return given;
}

}  // namespace crowdspin::studies
