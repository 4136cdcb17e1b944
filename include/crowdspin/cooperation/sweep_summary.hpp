#pragma once

#include <span>
#include <vector>

#include "crowdspin/cooperation/batches.hpp"
#include "crowdspin/cooperation/sweep_run.hpp"

namespace crowdspin::cooperation {

enum class Verdict : std::uint8_t { fizzle, burst, undecided };

struct SweepSummary {
  // One entry for each temperature.
  Estimates cooperation;              ///< N_C / n.
  Estimates conditional_cooperation;  ///< N_C / conditional cooperators.
  Estimates energy;                   ///< H / n.
  Estimates susceptibility;           ///< n Var(N_C / n) / T.
  Estimates acceptance;

  double ceiling = 0;
  double peak =
      0;  ///< The largest conditional cooperation below the ceiling; NaN if there is none.
  Verdict verdict = Verdict::undecided;
  double critical_temperature = 0;  ///< NaN without a burst, or where the grid does not show it.
  double critical_temperature_error = 0;
};

/// `tallies` has one entry for each batch, with all temperatures.
SweepSummary summarize_sweep(std::span<const double> temperatures, const Batches& batches,
                             std::span<const SweepTally> tallies, std::size_t nodes,
                             const Model& model);

/// With no errors, and with the verdict of equilibrium.
SweepSummary summarize_exact_sweep(std::span<const double> temperatures,
                                   std::vector<Averages> averages, const Clique& clique);

/// The lowest T, interpolated, at which `cooperation` reaches half of its maximum. NaN if it is
/// there already at the lowest T.
double half_maximum_temperature(std::span<const double> temperatures,
                                std::span<const double> cooperation);

/// Whether the grid comes near enough to the ceiling to rule out a burst.
bool reaches_ceiling(std::span<const double> temperatures, double ceiling);

/// The mean cooperation of the nodes in each of `parts` parts, as [temperature, part].
Estimates cooperation_by_part(const Batches& batches, std::span<const SweepTally> tallies,
                              std::span<const std::uint32_t> part_of_node, std::size_t parts);

}  // namespace crowdspin::cooperation
