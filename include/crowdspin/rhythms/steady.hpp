#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crowdspin/core/series.hpp"
#include "crowdspin/signal/locking.hpp"

// A steady cycle keeps time like a clock: in block after block of the record it has the same phase.
// It is shared if at least two channels have it, whatever their phases.

namespace crowdspin::rhythms {

struct SteadyCycle {
  double period = 0;    ///< In samples.
  double p_value = 1;   ///< Corrected for all periods that were tried.
  double strength = 0;  ///< The share of a channel's variance that it adds, as a mean.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(period, p_value, strength);
  }
};

/// The day, the week and the year, as far as the clock resolves them and the record repeats them.
std::vector<double> calendar_periods(const Series& series);

/// "day", "week" or "year", if `period` is one.
std::optional<std::string> calendar_name(double period, const Series& series);

/// The shared cycles that are significant at `level`, fastest first. The `known` periods are tried
/// first, and take their harmonics with them. With `search`, so is any other period that the record
/// holds four times.
std::vector<SteadyCycle> find_steady_cycles(const Matrix<double>& values,
                                            const std::vector<double>& known, bool search,
                                            double level);

/// What cycles of these periods add to [channel, sample], by their first harmonics.
Matrix<double> steady_part(const Matrix<double>& values, const std::vector<double>& periods);

/// Each channel's phase at `period` in blocks of whole cycles, as unit phasors.
signal::PhaseSamples block_phasors(const Matrix<double>& values, double period);

}  // namespace crowdspin::rhythms
