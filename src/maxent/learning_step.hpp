#pragma once

#include "crowdspin/maxent/model.hpp"
#include "maxent/whitening.hpp"

namespace crowdspin::maxent {

/// The change d of the parameters that maximizes
///
///     gradient . d - mean(cosh(e) - 1) - ridge / 2 |d|^2 - damping / 2 |whitened d|^2,
///
/// where e is the change of a pattern's energy less its mean, over `mixture`: samples of the data
/// and of the model. For small e this is Newton's step. The cosh keeps the step from changing any
/// known pattern's weight by much, and the damping does the same for patterns not yet seen.
std::vector<double> learning_step(std::span<const double> gradient, const Patterns& mixture,
                                  const Whitening& whitening, double ridge, double damping);

/// Adds `count` evenly spaced draws from the samples of `source`.
void add_thinned(Patterns& patterns, const Patterns& source, double count);

}  // namespace crowdspin::maxent
