#pragma once

#include "crowdspin/flow/record.hpp"

namespace crowdspin::flow {

/// How large residuals are to be expected at each sample, from the place in the schedule and from
/// the recent ones, relative to their usual size. It is 1 throughout unless that fits clearly
/// worse. `used` is 1 or 0, and `quantum` is the room between tied values.
Signal expected_spread(const Signal& residuals, const Signal& used, double quantum,
                       const Schedule& schedule);

/// Weights for a regression: the inverse of that spread, and less for an outlier.
Signal residual_weights(const Signal& residuals, const Signal& used, double quantum,
                        const Schedule& schedule);

}  // namespace crowdspin::flow
