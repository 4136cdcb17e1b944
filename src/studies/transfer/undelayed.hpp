#pragma once

#include "crowdspin/flow/links.hpp"
#include "studies/transfer/study.hpp"

namespace crowdspin::studies {

/// How the channels' residuals depend on each other at the same sample. All are [channel, channel].
struct Undelayed {
  /// Whether that is strong enough to have made a flow with this much evidence. Such a flow counts
  /// only if it has a direction.
  [[nodiscard]] bool could_explain(std::size_t source, std::size_t target,
                                   double flow_evidence) const;

  Matrix<double> evidence;
  Matrix<double> p_value;
  Matrix<double> correlation;
};

Stage undelayed_stage(const TransferStudy& study);
Undelayed test_undelayed(Job& job, const TransferStudy& study,
                         const std::vector<flow::Residual>& residuals);

/// A flow that may have to show its direction.
struct Claim {
  flow::Variable source;
  std::size_t target;
  bool is_in_doubt;
};

/// Each p-value is corrected for the other claims that are in doubt, and is 0 for one that is not.
std::vector<flow::Direction> test_directions(const TransferStudy& study,
                                             const std::vector<Claim>& claims);

}  // namespace crowdspin::studies
