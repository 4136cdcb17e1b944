#pragma once

#include "studies/common/ensemble.hpp"

namespace crowdspin::studies {

using cooperation::SweepPlan;
using cooperation::Sweeps;
using network::Communities;

/// Stores `/sweep`, and says the verdict and T_c.
void put_sweep(Job& job, const SweepPlan& plan, const cooperation::SweepSummary& summary,
               bool exact);

/// Stores `/node`, and `/community` if there are several.
void put_parts(Job& job, const Sweeps& sweep, std::span<const cooperation::SweepTally> tallies,
               const Communities& communities);

}  // namespace crowdspin::studies
