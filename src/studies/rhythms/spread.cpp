#include "studies/rhythms/spread.hpp"

#include <algorithm>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::studies {
namespace {

/// The places in the probe of the grid's periods that lie outside the significant bands. A rhythm
/// reaches an octave to each side through the wavelet.
std::vector<std::size_t> outside_bands(const RhythmsStudy& study,
                                       const std::vector<rhythms::Band>& peaks, const Probe& probe,
                                       const PeriodTests& tests) {
  const std::vector<double>& grid = study.grid.periods;
  std::vector<std::size_t> places;
  for (std::size_t k = peaks.size(); k < probe.periods.size(); ++k) {
    const double period = grid[probe.periods[k]];
    bool is_outside = !std::isnan(tests.score[k]);
    for (std::size_t band = 0; band < peaks.size(); ++band) {
      const rhythms::Band& peak = peaks[band];
      is_outside &= !study.is_significant(tests.p_value[band]) ||
                    period < std::min(grid[peak.first], grid[peak.period] / 2) ||
                    period > std::max(grid[peak.last], grid[peak.period] * 2);
    }
    if (is_outside) places.push_back(k);
  }
  return places;
}

}  // namespace

Spread find_spread(const RhythmsStudy& study, const std::vector<rhythms::Band>& peaks,
                   const Probe& probe, const Synchrony& data, const PeriodTests& tests) {
  constexpr double broad_share = 0.75;
  const auto is_raised = [&](std::size_t k) { return tests.score[k] >= 2; };
  const auto is_significant = [&](std::size_t k) { return study.is_significant(tests.p_value[k]); };
  const std::vector<std::size_t> outside = outside_bands(study, peaks, probe, tests);
  std::vector<std::size_t> shown;
  std::ranges::copy_if(outside, std::back_inserter(shown), is_raised);

  Spread spread;
  spread.is_broad =
      std::ranges::any_of(shown, is_significant) && shown.size() >= broad_share * outside.size();
  if (!spread.is_broad) {
    // What joins a band through raised periods is that band's skirt.
    const auto is_skirt = [&](std::size_t k) {
      for (const std::ptrdiff_t step : {-1, 1}) {
        for (std::size_t next = k;
             next >= peaks.size() && next < probe.periods.size() && is_raised(next); next += step) {
          if (!std::ranges::binary_search(outside, next)) return true;
        }
      }
      return false;
    };
    std::erase_if(shown, [&](std::size_t k) { return !is_significant(k) || is_skirt(k); });
  }
  if (shown.empty()) return {};
  spread.p_value = std::ranges::min(pick(tests.p_value, shown));
  spread.first = probe.periods[shown.front()];
  spread.last = probe.periods[shown.back()];
  if (spread.is_broad && !study.is_lagged()) {
    spread.alignment = quantile(
        each(outside,
             [&](std::size_t k) { return data.agreement(0, k) - tests.null_agreement[k]; }),
        0.5);
  }
  return spread;
}

}  // namespace crowdspin::studies
