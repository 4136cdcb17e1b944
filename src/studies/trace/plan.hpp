#pragma once

#include "crowdspin/cooperation/trace_run.hpp"
#include "crowdspin/studies/trace.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

/// The runs that the settings ask for: at one temperature, on a ramp, or in observed turmoil.
cooperation::TracePlan plan_trace(const Population& population, const TraceSettings& settings);

/// Stores the moments and their turmoil, and says what the runs are.
void put_trace_plan(Job& job, const cooperation::TracePlan& plan,
                    const std::optional<cooperation::ObservedTurmoil>& observed);

}  // namespace crowdspin::studies
