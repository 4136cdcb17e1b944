#pragma once

#include "crowdspin/cooperation/trace_run.hpp"
#include "studies/common/ensemble.hpp"

namespace crowdspin::studies {

void put_sampled_trace(Job& job, const cooperation::TracePlan& plan,
                       const cooperation::Batches& batches,
                       std::span<const cooperation::TraceTally> tallies);

/// Stores `/trace/exact`. If it is the `only` method, it fills the sampled curves' places too.
void put_exact_trace(Job& job, const cooperation::TracePlan& plan,
                     const cooperation::Clique& clique, const cooperation::ExactTraceTally& tally,
                     bool only);

}  // namespace crowdspin::studies
