#pragma once

#include <vector>

#include "commands/rhythms/models.hpp"
#include "crowdspin/rhythms/significance.hpp"

namespace crowdspin::commands::rhythms {

/// The findings that rest on the bands.
struct Claims {
  std::vector<std::size_t> unconverged;  ///< Bands whose fit failed, and which so carry no claim.

  std::vector<double> peak_height;  ///< [band]
  std::vector<double> null_peak_height;
  rhythms::DependentTest heat;

  std::vector<double> flow;  ///< [source, target], flat, in bits; empty without flows.
  rhythms::DependentTest flows;
  double exchanges = 0;  ///< The orders in which a source's cycles can stand.
};

std::vector<Stage> claim_stages(const Study& study, std::size_t bands);

/// Measures heat-capacity peaks and flows, tests them, and stores /models and /flows.
Claims test_claims(Job& job, const Study& study, const Bands& bands, const Models& models);

}  // namespace crowdspin::commands::rhythms
