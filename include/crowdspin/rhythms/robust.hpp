#pragma once

#include <span>
#include <vector>

// Summaries of a channel that gaps and artefacts do not decide.

namespace crowdspin::rhythms {

/// Of the samples that are not missing.
double observed_mean(std::span<const double> values);

/// Less its mean, in units of its range, and with the most extreme fifth of a per cent at each end
/// pulled in. Ranks would do too, but add harmonics to a rhythm.
std::vector<double> without_extremes(std::span<const double> values);

}  // namespace crowdspin::rhythms
