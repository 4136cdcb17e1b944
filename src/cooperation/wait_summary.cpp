#include <algorithm>
#include <cmath>
#include <numbers>

#include "crowdspin/cooperation/waits.hpp"
#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::cooperation {
namespace {

/// [estimate, horizon]. Plain runs give the chance where they saw enough bursts.
Matrix<double> chances_of(const std::vector<WaitTally>& tallies) {
  constexpr double enough_bursts = 30;
  Matrix<double> chances = stack(tallies, &WaitTally::continued);
  const Matrix<double> seen = stack(tallies, &WaitTally::seen);
  for (std::size_t h = 0; h < chances.columns(); ++h) {
    if (mean(seen.column(h)) * static_cast<double>(tallies.size() * word_lanes) >= enough_bursts)
      break;
    for (std::size_t k = 0; k < tallies.size(); ++k) chances(k, h) = tallies[k].modelled[h];
  }
  return chances;
}

/// The log of the wait is nearly straight in 1/T (Arrhenius).
double temperature_of_median(std::span<const double> temperatures, std::span<const double> medians,
                             double horizon) {
  const auto hot = static_cast<std::size_t>(
      std::ranges::find_if(medians, [&](double median) { return median <= horizon; }) -
      medians.begin());
  if (hot == 0 || hot == medians.size() || !std::isfinite(medians[hot - 1])) return missing;
  const double way = std::log(horizon / medians[hot]) / std::log(medians[hot - 1] / medians[hot]);
  return 1 / std::lerp(1 / temperatures[hot], 1 / temperatures[hot - 1], way);
}

}  // namespace

std::vector<double> horizons_for(std::size_t nodes, std::uint64_t steps) {
  constexpr int quarter_decades = 4 * 18;
  std::vector<double> horizons{static_cast<double>(steps)};
  for (int quarter = 0; quarter <= quarter_decades; ++quarter) {
    const double horizon = std::round(std::pow(10, quarter / 4.0));
    if (horizon >= 100 * static_cast<double>(nodes) && horizon != horizons[0]) {
      horizons.push_back(horizon);
    }
  }
  std::ranges::sort(horizons);
  return horizons;
}

double median_wait(const Wait& wait, const std::vector<double>& horizons) {
  const std::vector<double>& chances = wait.chances.value;
  const auto after = static_cast<std::size_t>(
      std::ranges::find_if(chances, [](double chance) { return chance >= 0.5; }) - chances.begin());
  // Outside the horizons, the wait is taken to be exponential.
  const double exponential = std::numbers::ln2 * wait.mean.value[0];
  if (after == 0) return std::fmin(exponential, horizons.front());
  if (after == chances.size()) return std::max(exponential, horizons.back());
  const auto hazard = [&](std::size_t h) { return -std::log1p(-std::min(chances[h], 0.999)); };
  return std::lerp(horizons[after - 1], horizons[after],
                   (std::numbers::ln2 - hazard(after - 1)) / (hazard(after) - hazard(after - 1)));
}

Wait summarize_wait(const std::vector<WaitTally>& tallies, const std::vector<double>& horizons) {
  const Batches batches(tallies.size(), word_lanes);  // One estimate in each.
  const std::vector<double> means = each(tallies, &WaitTally::mean);
  Wait wait{.mean = jackknife(batches, Matrix<double>::of_rows(means.size(), means)),
            .chances = jackknife(batches, chances_of(tallies)),
            .lasting_share = mean(each(tallies, &WaitTally::lasting_share)),
            .estimates = tallies.size()};
  // Estimates of a wait are skewed to the right, so the interval is even on a log scale.
  const double factor = std::exp(normal_quantile(0.975) * wait.mean.error[0] / wait.mean.value[0]);
  wait.low = wait.mean.value[0] / factor;
  wait.high = wait.mean.value[0] * factor;
  if (std::isinf(mean(means))) {
    wait.mean = Estimates::exact({INFINITY});
    wait.low = wait.high = INFINITY;
  } else if (!std::ranges::all_of(tallies, &WaitTally::complete)) {
    wait.mean = {{missing}, {missing}, {missing}};
    wait.low = std::min(quantile(means, 0.5), longest_wait);
    wait.high = INFINITY;
  }
  wait.median = median_wait(wait, horizons);
  return wait;
}

Estimates Waits::critical_temperatures(const std::vector<Wait>& waits) const {
  const auto crossings = [&](std::vector<double> Estimates::*error) {
    // The medians share the means' relative errors, which T_c takes on by its slope.
    constexpr double small = 1e-3;
    const auto medians = each(waits, [&](const Wait& wait) {
      const double relative = error != nullptr ? (wait.mean.*error)[0] / wait.mean.value[0] : 0;
      return wait.median * std::exp(small * relative);
    });
    const auto centres = each(waits, &Wait::median);
    return each(horizons, [&](double horizon) {
      const double centre = temperature_of_median(temperatures, centres, horizon);
      if (error == nullptr) return centre;
      return std::abs(temperature_of_median(temperatures, medians, horizon) - centre) / small;
    });
  };
  return {crossings(nullptr), crossings(&Estimates::error), crossings(&Estimates::standard_error)};
}

}  // namespace crowdspin::cooperation
