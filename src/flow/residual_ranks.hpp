#pragma once

#include "crowdspin/flow/record.hpp"

namespace crowdspin::flow {

/// Each used sample's rank, from -1/2 to 1/2, in its sixteenth of the samples by `predicted`. The
/// shape of a residual's distribution often follows the prediction, as for counts; these do not.
Signal ranks_among_like(const Signal& residuals, const Signal& predicted, const Signal& used);

}  // namespace crowdspin::flow
