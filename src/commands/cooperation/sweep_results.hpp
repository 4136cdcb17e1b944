#pragma once

#include "commands/cooperation/node_table.hpp"
#include "commands/cooperation/sampling.hpp"

namespace crowdspin::commands {

std::string_view verdict_name(cooperation::Verdict verdict);

/// Stores `/sweep`, and says the verdict and T_c.
void put_sweep(Job& job, const SweepPlan& plan, const cooperation::SweepSummary& summary,
               bool exact);

/// Stores `/node`, and `/community` if there are several.
void put_parts(Job& job, const Sweeps& sweep, std::span<const cooperation::SweepTally> tallies,
               const Communities& communities);

}  // namespace crowdspin::commands
