#pragma once

#include <vector>

#include "crowdspin/core/matrix.hpp"

namespace crowdspin::rhythms {

/// A candidate for a steady cycle.
struct SharpLine {
  double period;
  /// The number of tries that its p-value is corrected for. Every octave has an equal share of the
  /// level, so this grows with the frequency.
  double tries;
  /// Each channel's spectrum beside the line, as the variance of white noise.
  std::vector<double> noise;
};

/// The narrow peaks of the periodogram of [channel, sample], strongest first. The channels have a
/// mean of 0. A period that the record cannot tell from a whole number of samples is that number.
std::vector<SharpLine> find_sharp_lines(const Matrix<double>& values);

}  // namespace crowdspin::rhythms
