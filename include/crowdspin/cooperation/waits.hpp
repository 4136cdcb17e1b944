#pragma once

#include "crowdspin/cooperation/exact_wait.hpp"
#include "crowdspin/cooperation/sweeps.hpp"

namespace crowdspin::cooperation {

/// The wait for a burst at one temperature.
struct Wait {
  /// Infinite if no member can cooperate, and NaN if only `low` is known.
  Estimates mean;
  double low = 0;  ///< The ends of its 95% interval.
  double high = 0;
  Estimates chances;  ///< Of a burst by each horizon.
  double median = 0;
  double lasting_share = 0;  ///< Of the members, who still cooperate a while after all did.
  std::size_t estimates = 0;
  double cost = 0;  ///< Of each, in steps of the kernel.
};

/// Waits at several temperatures. A task is one `SplittingRun`, or one solution.
struct Waits {
  Ensemble ensemble;
  std::vector<double> temperatures;
  double goal_share;
  std::vector<double> horizons;  ///< Whole numbers of steps, ascending.

  [[nodiscard]] tasks::Stage sampling(std::size_t estimates) const;
  /// Makes `fewest` estimates at each temperature, and up to `most` where they vary much and cost
  /// little.
  std::vector<Wait> sample(tasks::Executor& executor, std::size_t fewest, std::size_t most) const;

  /// None if the group is too large for it, or varies.
  [[nodiscard]] std::optional<tasks::Stage> solving() const;
  std::vector<Wait> solve(tasks::Executor& executor) const;

  /// For each horizon, the lowest T, interpolated, at which half of the runs burst within it. NaN
  /// where the temperatures, which must ascend, do not span it.
  [[nodiscard]] Estimates critical_temperatures(const std::vector<Wait>& waits) const;
};

/// Four in a decade, from 100 steps for each node up to 1e18, and `steps` itself.
std::vector<double> horizons_for(std::size_t nodes, std::uint64_t steps);

/// From independent estimates, which are of one group unless it `varies`.
Wait summarize_wait(const std::vector<WaitTally>& tallies, const std::vector<double>& horizons,
                    bool varies);
/// Where the chance passes one half.
double median_wait(const Wait& wait, const std::vector<double>& horizons);

}  // namespace crowdspin::cooperation
