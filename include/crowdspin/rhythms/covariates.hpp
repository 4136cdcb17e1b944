#pragma once

#include <vector>

#include "crowdspin/core/series.hpp"

namespace crowdspin::rhythms {

/// The longest delay, in samples, after which a covariate can still account for a channel.
std::size_t longest_covariate_delay(const Series& series);

/// Refuses a covariate that is constant, or that is a sum of channels: what it leaves of them would
/// depend on each other.
void check_covariates(const Series& series);

/// Takes out of each channel what the covariates account for, by least squares on all their delays
/// up to the longest, and on a quarter as many advances. Each channel keeps its mean.
///
/// Returns each channel's share of variance that went, less the share that chance would take.
/// It refuses what `check_covariates` does.
std::vector<double> remove_covariates(Series& series);

}  // namespace crowdspin::rhythms
