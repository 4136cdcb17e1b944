#pragma once

#include <vector>

#include "crowdspin/rhythms/bands.hpp"
#include "studies/rhythms/synchrony.hpp"

namespace crowdspin::studies {

/// What the nulls say of each of a probe's periods, which begin with the bands. With several nulls,
/// the one that is least favourable to a finding counts.
struct PeriodTests {
  /// Of the measures that may certify a band there. All are corrected for each other.
  std::vector<double> p_value;
  std::vector<double> score;  ///< The larger of link rate and agreement, in the nulls' deviations.
  std::vector<double> null_rate;
  std::vector<double> rate_effect;
  std::vector<double> null_agreement;

  void weaken_by(const PeriodTests& other, std::size_t place);
};

/// `peaks` are the bands. `data` and `null` were measured by `probe`.
PeriodTests test_periods(const RhythmsStudy& study, const Links& links,
                         const std::vector<rhythms::Band>& peaks, const Probe& probe,
                         const Synchrony& data, const Synchrony& null);

}  // namespace crowdspin::studies
