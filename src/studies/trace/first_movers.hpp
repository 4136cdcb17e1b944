#pragma once

#include "crowdspin/cooperation/trace_run.hpp"
#include "studies/common/parts.hpp"

namespace crowdspin::studies {

/// Stores each part's place in the order of joining, and names those that stand out.
void put_join_order(Job& job, const Parts& parts, const std::vector<std::string>& node_names,
                    const cooperation::Batches& batches,
                    std::span<const cooperation::TraceTally> tallies);

}  // namespace crowdspin::studies
