#pragma once

#include <complex>
#include <span>
#include <vector>

#include "crowdspin/signal/locking.hpp"

// Plain double-precision versions at full resolution, which share no code with the module.

namespace crowdspin::signal::reference {

using Complex = std::complex<double>;

/// The discrete Fourier transform, with exp(sign 2 pi i k t / N).
std::vector<Complex> dft(std::vector<Complex> values, int sign);

/// The Morlet transform as a product in frequency. `padded` is the length with zeros added.
std::vector<Complex> morlet(std::span<const double> values, double period, double width,
                            std::size_t padded);

std::vector<bool> active(std::span<const double> values, const LockingSettings& settings);

/// [pair, sample] for the pairs (0, 1), (0, 2), ..., (1, 2), ...; NaN where the pair is unusable.
Matrix<double> locking(const Matrix<double>& data, double period, const LockingSettings& settings);

}  // namespace crowdspin::signal::reference
