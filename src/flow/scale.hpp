#pragma once

#include <span>
#include <vector>

// The scale on which a channel is analysed. All of these skip NaN.

namespace crowdspin::flow {

std::vector<double> sorted_values(std::span<const double> values);

/// To a mean of 0 and a variance of 1, whatever the unit. Returns whether the values vary.
bool standardize(std::span<double> values);

/// Counts that swell manyfold, as in an epidemic, vary in proportion to their level or to its root.
/// Takes their logarithm or their root, which steadies that, and returns the power: 0, 1/2 or 1.
/// Levels are compared among blocks of at least `least_block` samples.
double steady_the_spread(std::span<double> values, std::size_t least_block);

/// Pulls in values that lie far beyond all but a hundredth of the others.
void pull_in_outliers(std::span<double> values);

/// Replaces each value by the normal quantile of its rank.
void take_normal_scores(std::span<double> values);

/// The room between tied values: about 1 for small counts, and 0 if consecutive values never tie.
double quantum_of(std::span<const double> values);

}  // namespace crowdspin::flow
