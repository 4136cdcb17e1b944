#pragma once

#include <span>
#include <utility>
#include <vector>

#include "crowdspin/cooperation/batches.hpp"
#include "crowdspin/cooperation/exact_run.hpp"
#include "crowdspin/cooperation/sweep_run.hpp"

namespace crowdspin::cooperation {

enum class Verdict : std::uint8_t { fizzle, burst, undecided };

/// At one temperature, the chances of a collapse and of a burst that no replica showed, as shares
/// of what the number of replicas alone allows.
struct Rarity {
  double collapse = 1;
  double burst = 1;
};

struct SweepSummary {
  // One entry for each temperature.
  Estimates cooperation;              ///< N_C / n.
  Estimates conditional_cooperation;  ///< N_C / conditional cooperators.
  Estimates energy;                   ///< H / n.
  Estimates susceptibility;           ///< n Var(N_C / n) / T.
  Estimates acceptance;

  double ceiling = 0;
  double peak = 0;  ///< The highest conditional cooperation below the ceiling, or NaN.
  Verdict verdict = Verdict::undecided;
  double critical_temperature = 0;  ///< NaN without a burst, or where the grid does not show it.
  double critical_temperature_error = 0;
  double critical_temperature_standard_error = 0;
};

/// `tallies` has one entry for each batch, with all temperatures. Any further entries are from
/// groups that the batches may not have drawn, and only widen the errors.
SweepSummary summarize_sweep(std::span<const double> temperatures, const Batches& batches,
                             std::span<const SweepTally> tallies, std::size_t nodes,
                             const Model& model, std::span<const Rarity> rarities = {});

/// With no errors, and with the verdict of equilibrium.
SweepSummary summarize_exact_sweep(std::span<const double> temperatures,
                                   std::span<const Averages> averages, const Clique& clique);

/// The lowest T, interpolated, at which `cooperation` reaches half of its maximum. NaN if it is
/// there already at the lowest T. Then its error, from where the edges of the 95% band do so.
std::pair<double, double> half_maximum_temperature(std::span<const double> temperatures,
                                                   const Estimates& cooperation);

/// Whether the grid comes near enough to the ceiling to rule out a burst.
bool reaches_ceiling(std::span<const double> temperatures, double ceiling);

/// The mean cooperation of the nodes in each of `parts` parts, as [temperature, part].
Estimates cooperation_by_part(const Batches& batches, std::span<const SweepTally> tallies,
                              std::span<const std::uint32_t> part_of_node, std::size_t parts,
                              double defector_chance = 0, std::span<const Rarity> rarities = {});
/// The same, counting each node only in the runs in which it could cooperate. NaN without any.
Estimates conditional_cooperation_by_part(const Batches& batches,
                                          std::span<const SweepTally> tallies,
                                          std::span<const std::uint32_t> part_of_node,
                                          std::size_t parts, std::span<const Rarity> rarities = {});

}  // namespace crowdspin::cooperation
