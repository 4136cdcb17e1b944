#pragma once

#include "crowdspin/maxent/patterns.hpp"

namespace crowdspin::maxent {

/// How many of a model's states a learning step takes: one for each parameter, memory allowing.
std::size_t mixture_size(std::size_t spins);

/// About `count` of these weighted states, which stand for all. Rare ones are favoured.
Patterns thinned(const Patterns& states, double count);

/// The patterns from which a learning step takes its curvature. Some of the model's weighted
/// `states` stand for all, with counts that sum to about 1. Some of the `data` add a tenth to that.
Patterns mixture_of(const Patterns& states, const Patterns& data);

}  // namespace crowdspin::maxent
