#pragma once

#include <span>
#include <vector>

// These remove the mean and bridge gaps by straight lines.

namespace crowdspin::signal {

/// The modulus of the discrete Fourier transform at 0, 1, ... N / 2 cycles a record.
std::vector<double> amplitude_spectrum(std::span<const double> values);

/// The distance between two amplitude spectra, relative to the length of the data's. It is 0 for a
/// constant channel.
double spectral_error(std::span<const double> data, std::span<const double> surrogate);

/// The correlation of consecutive samples, for a series without gaps. It is 0 if that is constant.
double lag_one_autocorrelation(std::span<const double> values);

/// At the lags 0 to N - 1: the sum of x[t] x[t + lag] over the record, divided by N.
std::vector<double> autocovariance(std::span<const double> values);

}  // namespace crowdspin::signal
