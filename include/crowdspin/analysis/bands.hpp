#pragma once

#include <span>
#include <vector>

namespace crowdspin::analysis {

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
Peaks find_bands(std::span<const double> periods, std::span<const double> excess,
                 double wavelet_width = 1);

}  // namespace crowdspin::analysis
