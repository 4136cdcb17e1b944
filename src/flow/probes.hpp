#pragma once

#include "crowdspin/flow/record.hpp"

// A probe is the sum over time of a(t) b(t - offset), where `a` is made of a target's residual and
// `b` is a source in one shape. Its variance is taken from the squares of its own terms, so that
// spreads that change together, gaps and rare events do not pass for dependence.

namespace crowdspin::flow {

Transformed transformed(const Signal& values, signal::Correlator& correlator);

/// The spectrum of the squares of `gate` times a residual, were that of one size in all its `rows`.
signal::Correlator::Spectrum expected_squares_of(const Signal& residual, const Signal& gate,
                                                 double rows, signal::Correlator& correlator);

/// How much the memory of both series multiplies the variance of the sum, judged by all offsets.
double inflation(const Transformed& a, const Transformed& b, const signal::Correlator& correlator);

/// Raises `best`, at every offset, to the probe's evidence. `expected` has the squares of `a`.
void raise_to_probe(const Transformed& a, const signal::Correlator::Spectrum& expected,
                    const Transformed& b, float log_share, signal::Correlator& correlator,
                    std::span<float> best);

/// z^2 / 2 of the sum of a(t) b(t), where both have a mean of 0 on `freedom` samples.
double evidence_of_sum(const Signal& a, const Signal& b, double freedom);

}  // namespace crowdspin::flow
