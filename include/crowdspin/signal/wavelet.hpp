#pragma once

#include <complex>
#include <span>
#include <vector>

namespace crowdspin::signal {

/// W(t) = sum over u of (x(u) - mean) exp(2 pi i (t - u) / period) g(t - u) at every sample, where
/// g is a Gaussian of unit sum whose deviation is `width` periods. The record is padded with zeros
/// and gaps are bridged by straight lines. `Locking` takes its phases from the same filters.
std::vector<std::complex<double>> morlet_transform(std::span<const double> values, double period,
                                                   double width = 1);

}  // namespace crowdspin::signal
