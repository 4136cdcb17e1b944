#pragma once

#include <vector>

#include "studies/rhythms/timing.hpp"

namespace crowdspin::studies {

/// The second condition less the first, in each band.
struct Contrast {
  std::vector<rhythms::BlockEstimate> alignment;
  std::vector<rhythms::BlockEstimate> link_rate;
  std::vector<double> p_value;
};

/// Stores /contrast.
Contrast compare_conditions(Job& job, const RhythmsStudy& study, const Bands& bands,
                            const std::vector<Timing>& timings);

}  // namespace crowdspin::studies
