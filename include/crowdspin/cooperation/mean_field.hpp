#pragma once

#include <cstddef>

#include "crowdspin/cooperation/model.hpp"

namespace crowdspin::cooperation {

/// The solutions of Eq. 14, as shares of cooperators N_C / n. NaN where one does not exist.
struct Branches {
  double defecting;    ///< Stable.
  double unstable;     ///< The top of the hill between the two others.
  double cooperating;  ///< Stable.
};

Branches mean_field_branches(const Values& values, double defector_share, double temperature);

/// Eq. 18: where the defecting branch ends. NaN above p_c.
double mean_field_critical_temperature(const Values& values, double defector_share);

/// Eq. 2: the payoff for cooperating when `others` of the group's `size` members do.
double cooperator_payoff(std::size_t size, std::size_t others, double synergy);
/// Eq. 3: the payoff for defecting.
double defector_payoff(const Values& values, std::size_t size, std::size_t others, double synergy);

}  // namespace crowdspin::cooperation
