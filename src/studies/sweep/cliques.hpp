#pragma once

#include <span>
#include <string>
#include <vector>

#include "crowdspin/cooperation/sweeps.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

/// Reads the `SIZE[:DEFECTORS]` of `--compare-cliques`.
std::vector<cooperation::Clique> parse_cliques(std::span<const std::string> words,
                                               const cooperation::Model& model);

/// Stores `/clique`.
void put_compared_cliques(Job& job, const cooperation::ExactSweeps& sweeps,
                          const std::vector<cooperation::SweepSummary>& summaries);

}  // namespace crowdspin::studies
