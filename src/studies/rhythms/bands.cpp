#include "studies/rhythms/bands.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/statistics.hpp"
#include "studies/rhythms/band_tests.hpp"

namespace crowdspin::studies {
namespace {

/// Bands are chosen against surrogates of their own, so that they stay when a run is extended.
std::vector<ShiftNull> pilots(const RhythmsStudy& study) {
  constexpr std::size_t surrogates = 16;
  constexpr std::size_t parts = 8;
  std::vector<ShiftNull> nulls{{"pilot", study.shifts, surrogates, parts}};
  if (study.background_shifts) {
    nulls.push_back({"background_pilot", *study.background_shifts, surrogates, parts});
  }
  return nulls;
}

ShiftNull band_null(const RhythmsStudy& study) {
  return {"band_null", study.shifts, study.settings.surrogates};
}

ShiftNull background_null(const RhythmsStudy& study) {
  return {"background_null", study.chain_shifts(), study.settings.surrogates};
}

std::vector<std::size_t> all_periods(const RhythmsStudy& study) {
  std::vector<std::size_t> periods(study.grid.periods.size());
  std::iota(periods.begin(), periods.end(), 0);
  return periods;
}

/// Agreement is measured at the bands and, if they were chosen from the data, on a grid about as
/// fine as the wavelet resolves.
Probe probe_for(const RhythmsStudy& study, const std::vector<std::size_t>& bands) {
  Probe probe{all_periods(study), bands, bands.size()};
  if (!study.finds_bands()) return probe;
  const double step = study.settings.periods_per_decade / 20 / study.locking.wavelet_width;
  const auto stride = static_cast<std::size_t>(std::max(1.0, step));
  for (std::size_t period = 0; period < study.grid.periods.size(); period += stride) {
    probe.periods.push_back(period);
  }
  return probe;
}

/// The second null takes link rates on that grid too.
Probe coarse(const Probe& probe) { return {probe.periods, probe.periods, probe.bands}; }

/// What the cycle and the background alone would give: the higher of the two nulls' means.
std::vector<double> expected_rates(Job& job, const RhythmsStudy& study, const Links& links) {
  std::vector<double> expected(links.rate.size(), NAN);
  for (const ShiftNull& pilot : pilots(study)) {
    const FamilyTest test =
        test_family(links.rate, pilot.measure(job, study, links, {all_periods(study)}).rate);
    std::ranges::transform(expected, test.null_mean, expected.begin(),
                           [](double a, double b) { return std::fmax(a, b); });
  }
  return expected;
}

/// Whether it holds a line decides by which measures it is tested.
rhythms::Band given_band(const RhythmsStudy& study, std::size_t at) {
  constexpr double widest_ratio = 1.3;
  const double period = study.grid.periods[at];
  const rhythms::Lines lines = rhythms::find_lines(
      study.shifts.moving(),
      geometric_grid(std::max(period / widest_ratio, signal::shortest_usable_period),
                     period * widest_ratio, 1.02));
  if (!lines.of_channels.empty()) return {at, at, at, rhythms::Peak::power_of_channels};
  return {at, at, at,
          lines.of_sum.empty() ? rhythms::Peak::link_rate : rhythms::Peak::power_of_sum};
}

std::vector<rhythms::Band> choose_bands(Job& job, const RhythmsStudy& study, const Links& links) {
  if (!study.finds_bands()) {
    return each(study.grid.bands, [&](std::size_t at) { return given_band(study, at); });
  }
  const rhythms::LinkCurve curve{.periods = study.grid.periods,
                                 .rate = links.rate,
                                 .expected = expected_rates(job, study, links),
                                 .wavelet_width = study.locking.wavelet_width,
                                 .longest_period = signal::longest_usable_period(
                                     study.series.samples(), study.locking.window_cycles),
                                 .pairs = static_cast<double>(study.pairs())};
  const rhythms::Peaks peaks = rhythms::find_bands(curve, study.lines);
  job.put("/sync/expected_link_rate", curve.expected);
  job.put("/sync/excess_trend", peaks.trend);
  job.put("/sync/power", study.lines.power);
  return rhythms::without_echoes(peaks.bands, study.grid.periods,
                                 each(study.steady, &rhythms::SteadyCycle::period),
                                 study.series.values);
}

rhythms::NullValues pair_null(const Synchrony& null) {
  const std::span values = null.pairs.flat();
  return {Matrix<double>::of_rows(null.pairs.rows(), {values.begin(), values.end()})};
}

std::vector<double> test_pairs(const RhythmsStudy& study, const Bands& bands, const Synchrony& data,
                               std::span<const rhythms::NullValues> nulls) {
  std::vector<double> band_p_value;
  for (const double p_value : bands.p_value)
    band_p_value.insert(band_p_value.end(), study.pairs(), p_value);
  const std::vector<double> observed(data.pairs.flat().begin(), data.pairs.flat().end());
  return rhythms::test_dependent(observed, nulls, band_p_value, study.settings.significance)
      .p_value;
}

void put_bands(Job& job, const RhythmsStudy& study, const Bands& bands) {
  const std::vector<double>& grid = study.grid.periods;
  job.put("/bands/period", pick(grid, bands.periods));
  job.put("/bands/first_period", pick(grid, each(bands.peaks, &rhythms::Band::first)));
  job.put("/bands/last_period", pick(grid, each(bands.peaks, &rhythms::Band::last)));
  job.put("/bands/harmonic", each(bands.periods, [&](std::size_t at) {
            return study.cycle.harmonic_at(grid[at]).value_or(0);
          }));
  job.put("/bands/link_rate", bands.rate);
  job.put("/bands/null_link_rate", bands.null_rate);
  job.put("/bands/p_value", bands.p_value);
  job.put("/broad/p_value", bands.spread.is_broad ? bands.spread.p_value : 1.0);
}

}  // namespace

std::vector<Stage> band_stages(const RhythmsStudy& study, std::size_t bands) {
  const Probe probe = probe_for(study, std::vector<std::size_t>(bands));
  std::vector<Stage> stages;
  if (study.finds_bands()) {
    for (const ShiftNull& pilot : pilots(study))
      stages.push_back(pilot.stage(study, {all_periods(study)}));
  }
  stages.push_back(data_synchrony_stage(study, probe));
  stages.push_back(band_null(study).stage(study, probe));
  if (study.background_shifts) stages.push_back(background_null(study).stage(study, coarse(probe)));
  return stages;
}

Bands find_bands(Job& job, const RhythmsStudy& study, const Links& links) {
  Bands bands;
  bands.peaks = choose_bands(job, study, links);
  bands.periods = each(bands.peaks, &rhythms::Band::period);
  bands.threshold = pick(links.threshold, bands.periods);
  bands.rate = pick(links.rate, bands.periods);

  const Probe probe = probe_for(study, bands.periods);
  const Synchrony data = measure_data(job, study, probe);
  const Synchrony shifted = band_null(study).measure(job, study, links, probe);
  PeriodTests tests = test_periods(study, links, bands.peaks, probe, data, shifted);
  bands.usual_null_rate = quantile(tests.null_rate, 0.5);
  std::vector pair_nulls{pair_null(shifted)};
  if (study.background_shifts) {
    const Synchrony residuals = background_null(study).measure(job, study, links, coarse(probe));
    const PeriodTests second =
        test_periods(study, links, bands.peaks, coarse(probe), data, residuals);
    for (std::size_t k = 0; k < probe.periods.size(); ++k) {
      const bool is_slow_rhythm = k < bands.size() &&
                                  bands.peaks[k].peak != rhythms::Peak::link_rate &&
                                  study.grid.periods[bands.periods[k]] >= study.shortest_swell;
      if (!is_slow_rhythm) tests.weaken_by(second, k);
    }
    pair_nulls.push_back(pair_null(residuals));
    job.put("/sync/background/period", pick(study.grid.periods, probe.periods));
    job.put("/sync/background/surrogate_link_rate", residuals.rate);
  }
  const auto of_bands = [&](const std::vector<double>& values) {
    return std::vector(values.begin(), values.begin() + bands.size());
  };
  bands.p_value = of_bands(tests.p_value);
  bands.null_rate = of_bands(tests.null_rate);
  bands.null_agreement = of_bands(tests.null_agreement);
  bands.pair_p_value = test_pairs(study, bands, data, pair_nulls);
  bands.spread = find_spread(study, bands.peaks, probe, data, tests);

  const std::string agreement = study.is_lagged() ? "lagged_locking" : "alignment";
  job.put("/sync/surrogate_link_rate", shifted.rate);
  job.put("/agreement/period", pick(study.grid.periods, probe.periods));
  job.put("/agreement/" + agreement, data.agreement.flat());
  job.put("/agreement/surrogate_" + agreement, shifted.agreement);
  job.put("/bands/effect", of_bands(tests.rate_effect));
  put_bands(job, study, bands);
  return bands;
}

}  // namespace crowdspin::studies
