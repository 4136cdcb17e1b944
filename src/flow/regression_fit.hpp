#pragma once

#include "flow/regression.hpp"

namespace crowdspin::flow {

/// Tests what a regression leaves of its target against sources, with a few probes for each.
std::unique_ptr<Fit> regression_fit(Regression regression);

/// What `full` explains beyond `part`, in bits at each sample, as if the residuals were normal. The
/// residual's value or place counts, whichever gains more, and so do its size and its skew.
Signal bits_gained(const Regression& part, const LeastSquares& full);

}  // namespace crowdspin::flow
