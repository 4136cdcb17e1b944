#pragma once

#include "studies/transfer/undelayed.hpp"

namespace crowdspin::studies {

/// The network in which each target's sources are conditional on each other.
struct DirectFlows {
  std::vector<std::vector<flow::Variable>> conditions;  ///< Of each target.
  /// The samples could not bear all conditions that the target needed. It has no links.
  std::vector<std::uint8_t> is_crowded;
  std::vector<flow::Link> links;         ///< The best evidence first.
  std::vector<double> p_value;           ///< Of each link.
  std::vector<double> largest_evidence;  ///< Of each surrogate.
  Undelayed undelayed;
};

std::vector<Stage> direct_stages(const TransferStudy& study);
DirectFlows find_direct_flows(Job& job, const TransferStudy& study);

}  // namespace crowdspin::studies
