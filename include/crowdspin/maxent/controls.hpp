#pragma once

#include <span>

#include "crowdspin/maxent/heat_capacity.hpp"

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

/// What is compared of a heat capacity.
struct Heights {
  /// `peak` is the temperature of the data's peak.
  static Heights of(const HeatCapacity& heat, double peak);

  double near_peak;
  double at_fit;  ///< At T = 1, if the data's peak is well below that, and otherwise NaN.
};

struct Comparison {
  Heights data;
  Heights shifted;
  Heights traded;
};

/// (traded - shifted) / (data - shifted), with a 95% interval. All are NaN unless the data's peak
/// is clearly above the shifted spins', since there is nothing to explain otherwise.
struct DriveShare {
  double value;
  double low;
  double high;
  bool is_at_fit = false;
};

/// `replicates` are the heights after resampling all three at the same times.
///
/// The least mean correlation makes traded spins a ferromagnet, which has a high peak at some low
/// temperature. That may meet a glass's peak by chance, but then fails to explain the heat capacity
/// at T = 1. So a cold peak gets the lesser of the two shares.
DriveShare drive_share(const Comparison& heights, std::span<const Comparison> replicates);

}  // namespace crowdspin::maxent
