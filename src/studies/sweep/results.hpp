#pragma once

#include "studies/common/parts.hpp"

namespace crowdspin::studies {

using cooperation::SweepPlan;
using cooperation::Sweeps;
using network::Communities;

/// Stores `/sweep`, and says the verdict and T_c.
void put_sweep(Job& job, const SweepPlan& plan, const cooperation::SweepSummary& summary,
               bool exact);

void put_cooperation_by_part(Job& job, const Sweeps& sweep,
                             std::span<const cooperation::SweepTally> tallies, const Parts& parts,
                             std::span<const cooperation::Rarity> rarities);

}  // namespace crowdspin::studies
