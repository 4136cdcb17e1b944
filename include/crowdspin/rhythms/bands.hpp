#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/rhythms/lines.hpp"

namespace crowdspin::rhythms {

/// What peaks at a band.
enum class Peak : std::uint8_t { link_rate, power_of_sum, power_of_channels };

/// Periods are indices into the grid.
struct Band {
  std::size_t period = 0;
  std::size_t first = 0;  ///< The peak is at a third of its height or more from here...
  std::size_t last = 0;   ///< ...to here.
  Peak peak = Peak::link_rate;
};

struct Peaks {
  std::vector<double> trend;  ///< Linear in the logarithm of the period.
  std::vector<Band> bands;    ///< Fastest first.
};

/// The link rate over a geometric grid of periods.
struct LinkCurve {
  std::vector<double> periods;
  std::vector<double> rate;      ///< NaN where no pair was usable.
  std::vector<double> expected;  ///< Of independent channels.
  double wavelet_width = 1;
  double longest_period = 1;  ///< At which one window fills the record.
  double pairs = 1;
};

/// The bands: each of the `lines`, and each peak of the link rate's excess apart from them.
///
/// After detrending, peaks are found by wavelet ridge matching (Du, Kibbe and Lin 2006). Those
/// that the Morlet wavelet cannot resolve, or that stand on one plateau, are one band. A peak must
/// rise out of the excess around it by more than that would scatter. Locking saturates, so
/// plateaus can run into each other or off the grid; a line says where the rhythm is.
Peaks find_bands(const LinkCurve& links, const Lines& lines);

/// Leaves out what belongs to another rhythm of [channel, sample]: a band that cannot be told from
/// one of the steady `cycles`, and the weak harmonics and side bands of a strong line or cycle.
std::vector<Band> without_echoes(const std::vector<Band>& bands, std::span<const double> periods,
                                 const std::vector<double>& cycles, const Matrix<double>& values);

}  // namespace crowdspin::rhythms
