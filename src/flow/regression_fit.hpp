#pragma once

#include "flow/regression.hpp"

namespace crowdspin::flow {

/// Tests what a regression leaves of its target against sources, with a few probes for each.
std::unique_ptr<Fit> regression_fit(Regression regression);

}  // namespace crowdspin::flow
