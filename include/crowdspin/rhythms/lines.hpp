#pragma once

#include <span>
#include <vector>

#include "crowdspin/core/matrix.hpp"

// A rhythm is a line: a peak of the power spectrum. Trends, steps and noise have none, however much
// the channels share them.

namespace crowdspin::rhythms {

/// Places in a grid of periods.
struct Lines {
  std::vector<double> power;  ///< The channels' mean, smoothed, at each period. All count alike.
  /// Where that peaks. Shifts of the channels do not move these.
  std::vector<std::size_t> of_channels;
  /// Where only the power of the channels' sum does, in which a weak shared rhythm adds up.
  std::vector<std::size_t> of_sum;
};

/// The peaks of the power of [channel, sample] that stand above the spectrum on both sides by more
/// than chance would, even if all channels were one. The sides may lie beyond the grid.
Lines find_lines(const Matrix<double>& values, std::span<const double> periods);

/// The channels' mean variance within a line's width of each period, up to a common factor.
std::vector<double> line_variances(const Matrix<double>& values, std::span<const double> periods);

}  // namespace crowdspin::rhythms
