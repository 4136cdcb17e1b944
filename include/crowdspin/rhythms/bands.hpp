#pragma once

#include <span>
#include <vector>

#include "crowdspin/core/matrix.hpp"

namespace crowdspin::rhythms {

/// Periods are indices into the grid.
struct Band {
  std::size_t period = 0;
  std::size_t first = 0;  ///< The peak is at a third of its height or more from here...
  std::size_t last = 0;   ///< ...to here.
};

struct Peaks {
  std::vector<double> trend;  ///< Linear in the logarithm of the period.
  std::vector<Band> bands;    ///< Fastest first.
};

/// The peaks of `excess`, the link rate less its expectation, over a geometric grid of periods.
///
/// After detrending, peaks are found by wavelet ridge matching (Du, Kibbe and Lin 2006). Those
/// that the Morlet wavelet of `wavelet_width` cannot resolve, or that stand on one plateau, are
/// one band. NaN, where no pair was usable, counts as no excess.
///
/// Locking saturates, so plateaus can run into each other or off the grid. Where `power` has a
/// clear peak under a raised link rate, that peak is the band's period.
Peaks find_bands(std::span<const double> periods, std::span<const double> excess,
                 std::span<const double> power, double wavelet_width = 1);

/// The smoothed power of [channel, sample] at each period. Every channel counts alike.
std::vector<double> mean_power(const Matrix<double>& values, std::span<const double> periods);

}  // namespace crowdspin::rhythms
