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

/// A flow that is to be given a direction.
struct Claim {
  flow::Variable source;
  std::size_t target;
  double evidence;
};

/// For each claim the p-value of its direction, corrected for the others that are in doubt; 0 if
/// it is not in doubt.
std::vector<double> test_directions(const TransferStudy& study, const Undelayed& undelayed,
                                    const std::vector<Claim>& claims);

}  // namespace crowdspin::studies
