#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "crowdspin/core/series.hpp"
#include "crowdspin/rhythms/steady.hpp"
#include "crowdspin/signal/cycles.hpp"

namespace crowdspin::rhythms {

/// A schedule that the channels follow, such as the working week. It locks them at its harmonics
/// without any exchange between them, so the nulls keep it. A length of one sample stands for none.
struct Cycle : signal::WholeCycles {
  double day = 1;  ///< A seventh of `length` for a week, and else the same.

  [[nodiscard]] bool exists() const { return length > 1; }
  /// Whether a shift by whole cycles leaves a cycle of `period` exactly as it is.
  [[nodiscard]] bool keeps(double period) const;
  /// k, if `period` is within 4% of day / k and the wavelet can tell that harmonic from the next.
  [[nodiscard]] std::optional<int> harmonic_at(double period) const;
  /// Whether the cycle, by raising and lowering a rhythm of `carrier`, makes a line at `period`.
  [[nodiscard]] bool makes_side_band(double carrier, double period) const;
};

/// The length of a day in samples, if the series has a clock that resolves its days.
std::optional<double> samples_a_day(const Series& series);

/// A cycle that the user names. Refuses one that the record does not hold twice.
Cycle given_cycle(double length, const Series& series);

/// A day or a week, if the clock spans two or more that are at all alike. Else the fastest of the
/// `steady` cycles, or the longest of them that is a multiple of it, if the record holds four.
Cycle choose_cycle(const Series& series, const std::vector<SteadyCycle>& steady);

/// "whole days", "whole cycles of 90 min" or "any number of samples".
std::string describe_shifts(const Cycle& cycle, const Series& series);

}  // namespace crowdspin::rhythms
