#pragma once

#include <string>
#include <vector>

#include "studies/rhythms/links.hpp"

namespace crowdspin::studies {

/// What is measured of the data and of each shifted surrogate. Periods are places in the grid.
struct Probe {
  std::vector<std::size_t> rate_periods;
  /// Of the agreement: the alignment, or with --measure lagged the pairs' mean steady locking. The
  /// bands come first.
  std::vector<std::size_t> periods = {};
  std::size_t bands = 0;
};

/// [series, value], in single precision.
struct Synchrony {
  Matrix<float> rate;
  Matrix<float> agreement;
  Matrix<float> pairs;  ///< Steady locking, as [band, pair].
};

/// Shifted channels. The name is that of the stage and of its random shifts.
struct ShiftNull {
  std::string name;
  const rhythms::ChannelShifts& shifts;
  std::size_t surrogates;
  /// Few surrogates are each shared among several tasks, which take the rates' periods in turn.
  std::size_t parts = 1;

  [[nodiscard]] Stage stage(const RhythmsStudy& study, const Probe& probe) const;
  Synchrony measure(Job& job, const RhythmsStudy& study, const Links& links,
                    const Probe& probe) const;
};

Stage data_synchrony_stage(const RhythmsStudy& study, const Probe& probe);
/// One row, without rates.
Synchrony measure_data(Job& job, const RhythmsStudy& study, const Probe& probe);

}  // namespace crowdspin::studies
