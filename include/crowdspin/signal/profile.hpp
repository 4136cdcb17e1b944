#pragma once

#include <span>
#include <vector>

namespace crowdspin::signal {

/// The course that repeats in a series, such as that of a day or of a trial, at each sample.
/// `starts` has the first sample of each repeat, from 0 on.
///
/// It is the mean over the repeats, with only those harmonics that stand out of their scatter: a
/// plain mean of few repeats would take much of the noise with it. NaN is skipped.
std::vector<double> repeated_profile(std::span<const double> values,
                                     std::span<const std::size_t> starts);

}  // namespace crowdspin::signal
