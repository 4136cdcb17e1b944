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

/// The same values in an order whose spectrum has no lines at periods up to `longest`. The rest of
/// the spectrum, and the gaps, stay.
std::vector<double> without_lines(std::span<const double> values, double longest);

}  // namespace crowdspin::signal
