#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "crowdspin/cooperation/waits.hpp"
#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::cooperation {
namespace {

// Splitting estimates a rate without bias, and so the mean of its waits is too long. Estimates of
// one group are therefore pooled as rates. Those of different groups are averaged as they are.

/// The journeys that are drawn add a noise that is even in the
/// wait. The truth then lies between the two means, and the error reaches to the nearer.
Estimates pooled_mean(const std::vector<WaitTally>& tallies, const Batches& batches, bool varies) {
  const Matrix<double> columns = stack(tallies, [](const WaitTally& tally) {
    const double rate = tally.survival > 0 ? tally.survival / tally.later_steps : 0;
    return std::array{tally.early_steps, tally.survival, tally.survival * tally.later_steps, rate};
  });
  const double way = varies ? 0 : mean(each(tallies, &WaitTally::rate_share));
  const Estimates found = jackknife(batches, columns, {}, [&](std::span<const double> means) {
    const double by_waits = means[0] + means[2];
    const double by_rates = means[0] + (means[3] > 0 ? means[1] * means[1] / means[3] : 0);
    const double pooled = by_waits * std::pow(by_rates / by_waits, way);
    return std::vector{pooled, pooled * std::min(way, 1 - way) * std::log(by_waits / by_rates)};
  });
  // Flips' chances come from exponents in single precision, which add up to the log of the wait.
  const double rounding = 3e-7 * found.value[0] * std::log(found.value[0]);
  const double gap = found.value[1] / normal_quantile(0.975);
  return {{found.value[0]}, {std::hypot(found.error[0], gap, rounding)}, {found.standard_error[0]}};
}

/// Plain runs give the chance as far as they go, if they saw enough bursts.
Estimates pooled_chances(const std::vector<WaitTally>& tallies, const Batches& batches,
                         bool varies) {
  constexpr double enough_bursts = 30;
  const Matrix<double> seen = stack(tallies, &WaitTally::seen);
  const double few = enough_bursts / static_cast<double>(tallies.size() * word_lanes);
  Estimates chances;
  for (std::size_t h = 0; h < seen.columns(); ++h) {
    // Where hardly a run outlasts the plain ones, there is no model.
    const bool modelled =
        mean(seen.column(h)) < few && mean(each(tallies, &WaitTally::survival)) > 0.5;
    const Matrix<double> columns = stack(tallies, [&](const WaitTally& tally) {
      const double open = modelled && tally.survival > 0 ? 1 : tally.survival;
      const double chance = std::min((modelled ? tally.modelled : tally.later)[h], 1 - 1e-15);
      return std::array{modelled && tally.survival > 0 ? 0 : tally.seen[h], open,
                        open * (varies ? chance : -std::log1p(-chance))};
    });
    chances.append(jackknife(batches, columns, {}, [&](std::span<const double> means) {
      if (varies || means[1] <= 0) return std::vector{means[0] + means[2]};
      return std::vector{means[0] - means[1] * std::expm1(-means[2] / means[1])};
    }));
  }
  return chances;
}

/// The log of the wait is nearly straight in T to the `power` of -1 (Arrhenius).
double temperature_of_median(std::span<const double> temperatures, std::span<const double> medians,
                             double horizon, double power = -1) {
  const auto hot = static_cast<std::size_t>(
      std::ranges::find_if(medians, [&](double median) { return median <= horizon; }) -
      medians.begin());
  if (hot == 0 || hot == medians.size() || !std::isfinite(medians[hot - 1])) return missing;
  const double way = std::log(horizon / medians[hot]) / std::log(medians[hot - 1] / medians[hot]);
  return std::pow(
      std::lerp(std::pow(temperatures[hot], power), std::pow(temperatures[hot - 1], power), way),
      1 / power);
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

Wait summarize_wait(const std::vector<WaitTally>& tallies, const std::vector<double>& horizons,
                    bool varies) {
  const Batches batches(tallies.size(), word_lanes);  // One estimate in each.
  Wait wait{.mean = pooled_mean(tallies, batches, varies),
            .chances = pooled_chances(tallies, batches, varies),
            .lasting_share = mean(each(tallies, &WaitTally::lasting_share)),
            .estimates = tallies.size(),
            .cost = mean(each(tallies, &WaitTally::cost))};
  // Estimates of a wait are skewed to the right, so the interval is even on a log scale.
  const double factor = std::exp(normal_quantile(0.975) * wait.mean.error[0] / wait.mean.value[0]);
  wait.low = wait.mean.value[0] / factor;
  wait.high = wait.mean.value[0] * factor;
  const auto means = each(tallies, [](const WaitTally& tally) {
    return tally.early_steps + tally.survival * tally.later_steps;
  });
  if (std::isinf(std::ranges::max(means))) {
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
  const auto centres = each(waits, &Wait::median);
  const auto crossings = [&](std::vector<double> Estimates::*error) {
    // The medians share the means' relative errors, which T_c takes on by its slope.
    constexpr double small = 1e-3;
    const auto medians = each(waits, [&](const Wait& wait) {
      const double relative = error != nullptr ? (wait.mean.*error)[0] / wait.mean.value[0] : 0;
      return wait.median * std::exp(small * relative);
    });
    return each(horizons, [&](double horizon) {
      const double centre = temperature_of_median(temperatures, centres, horizon);
      if (error == nullptr) return centre;
      return std::abs(temperature_of_median(temperatures, medians, horizon) - centre) / small;
    });
  };
  Estimates critical{crossings(nullptr), crossings(&Estimates::error),
                     crossings(&Estimates::standard_error)};
  // The interval also reaches to where a straight line in T would cross, for a coarse grid.
  for (std::size_t h = 0; h < horizons.size(); ++h) {
    const double other = temperature_of_median(temperatures, centres, horizons[h], 1);
    critical.error[h] =
        std::hypot(critical.error[h], (other - critical.value[h]) / normal_quantile(0.975));
  }
  return critical;
}

}  // namespace crowdspin::cooperation
