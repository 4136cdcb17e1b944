#pragma once

#include <array>
#include <vector>

// A stratum is all states with one number of up spins. Chains may spend any time in each, as long
// as they sample it rightly, because the strata's probabilities follow from detailed balance: as
// much probability flows from one to another as flows back (de Oliveira et al. 1996).

namespace crowdspin::maxent {

/// Sums over the states that were drawn in one stratum.
struct Stratum {
  double count = 0;
  double energy = 0;
  std::array<double, 3> exits{};  ///< The chances of raising, lowering and mirroring.
  std::array<double, 3> squared_exits{};

  void add(const Stratum& more) {
    count += more.count;
    energy += more.energy;
    for (std::size_t move = 0; move < exits.size(); ++move) {
      exits[move] += more.exits[move];
      squared_exits[move] += more.squared_exits[move];
    }
  }
};

/// For 0, 1, ... N up spins.
using Strata = std::vector<Stratum>;

/// The logarithm of each stratum's probability.
std::vector<double> log_shares(const Strata& strata);

/// Shifts logarithms of weights so that the weights sum to 1, and returns the shift's opposite.
double normalize_logs(std::vector<double>& logs);

}  // namespace crowdspin::maxent
