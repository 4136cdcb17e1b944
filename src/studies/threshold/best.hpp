#pragma once

#include "crowdspin/cooperation/aim.hpp"
#include "studies/threshold/methods.hpp"

namespace crowdspin::studies {

/// Plans the job, searches for the smallest set that meets the aim, and sets it beside the other
/// placements. It stores /placements and the set's names, and says what it found.
Blocking find_best_placement(Job& job, const cooperation::Aim& aim, const RunSettings& run);

}  // namespace crowdspin::studies
