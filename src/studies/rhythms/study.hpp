#pragma once

#include <cmath>
#include <vector>

#include "crowdspin/information/transfer.hpp"
#include "crowdspin/rhythms/lines.hpp"
#include "crowdspin/rhythms/nulls.hpp"
#include "crowdspin/rhythms/periods.hpp"
#include "crowdspin/studies/rhythms.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

/// The data, and all that follows from it and the options before any stage runs.
struct RhythmsStudy {
  RhythmsStudy(Job& job, const RhythmsSettings& options, Series data);
  RhythmsStudy(const RhythmsStudy&) = delete;

  /// A workspace for these of the grid's periods, numbered anew from 0.
  [[nodiscard]] signal::Locking locking_at(std::span<const std::size_t> periods) const;
  /// For a stage: what a workspace for `periods` of them costs to hold, and to run once.
  [[nodiscard]] double locking_bytes() const;
  [[nodiscard]] double locking_seconds(std::size_t periods) const;

  /// A period in samples, with its frequency where samples come faster than seconds.
  [[nodiscard]] std::string describe_cycle(double period) const;
  [[nodiscard]] std::string describe_period(std::size_t index) const {
    return describe_cycle(grid.periods[index]);
  }
  [[nodiscard]] std::size_t pairs() const {
    return series.channels() * (series.channels() - 1) / 2;
  }
  [[nodiscard]] bool is_lagged() const { return locking.measure == signal::Measure::lagged; }
  [[nodiscard]] bool finds_bands() const { return grid.bands.empty(); }
  [[nodiscard]] bool is_significant(double p_value) const {
    return p_value <= settings.significance;
  }

  [[nodiscard]] double wavelet_reach(std::size_t period) const {
    return signal::wavelet_reach(grid.periods[period], locking.wavelet_width);
  }

  const RhythmsSettings settings;
  Series series;                  ///< As it is analysed: without what the covariates account for.
  Matrix<double> input;           ///< The values as they were read.
  std::vector<double> explained;  ///< Each channel's share of variance that the covariates took.
  rhythms::PeriodGrid grid;
  signal::LockingSettings locking;
  std::vector<rhythms::SteadyCycle> steady;
  rhythms::Cycle cycle;
  signal::SurrogateSettings threshold_surrogate;
  std::vector<std::size_t> lags;
  information::Embedding embedding;
  rhythms::Lines lines;  ///< Of what the cycles leave; if bands are sought.

  rhythms::ChannelShifts shifts;
  /// Shifts of the residuals, if the channels share a swell or weekends.
  std::optional<rhythms::ChannelShifts> background_shifts;
  /// From this period on, those shifts keep what the channels share, and so cannot test a rhythm.
  double shortest_swell = INFINITY;
  std::string background;  ///< "swell", "weekends" or "none".

  /// The null of the models and flows. It should keep as much of the mask as it can.
  [[nodiscard]] const rhythms::ChannelShifts& chain_shifts() const {
    return background_shifts ? *background_shifts : shifts;
  }
};

}  // namespace crowdspin::studies
