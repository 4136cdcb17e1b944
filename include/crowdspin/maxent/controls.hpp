#pragma once

#include <span>

#include "crowdspin/maxent/spins.hpp"

// Spins that have lost part of their structure, to show which part a finding needs. Both controls
// are made of the kept samples alone.

namespace crowdspin::maxent {

/// Each spin is rotated in time by its own offset. It keeps its rate and its memory, and loses all
/// relation to the others.
Spins shifted_spins(const Spins& spins, const RandomKey& key);

/// Pairs of spins trade their up times, so that each spin keeps its rate and each sample its number
/// of up spins (the curveball trade of Strona et al. 2014). That keeps a common drive, and loses
/// which spins are up together.
Spins traded_spins(const Spins& spins, const RandomKey& key);

/// The heat capacity's heights near the data's peak. A control's own peak may lie elsewhere: the
/// least mean correlation makes traded spins a ferromagnet, with a high peak at a low temperature.
struct Peaks {
  double data;
  double shifted;
  double traded;
};

/// (traded - shifted) / (data - shifted), with a 95% interval. All are NaN unless the data's peak
/// is clearly above the shifted spins', since there is nothing to explain otherwise.
struct DriveShare {
  double value;
  double low;
  double high;
};

/// `replicates` are the peaks after resampling all three at the same times.
DriveShare drive_share(const Peaks& peaks, std::span<const Peaks> replicates);

}  // namespace crowdspin::maxent
