#include "studies/rhythms/bands.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/rhythms/significance.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::studies {
namespace {

/// Bands are chosen against surrogates of their own, so that they stay when a run is extended.
constexpr std::size_t pilot_surrogates = 16;

/// The pilot's few surrogates are each shared among this many tasks, which take the periods in
/// turn.
constexpr std::size_t pilot_parts = 8;

/// Link rates of shifted channels. The name is that of the stage and of its random shifts.
struct Null {
  std::string name;
  const rhythms::ChannelShifts& shifts;
  std::size_t surrogates;
  std::size_t parts = 1;

  [[nodiscard]] Stage stage(const RhythmsStudy& study, std::size_t periods) const {
    return {.name = name,
            .tasks = surrogates * parts,
            .task_seconds = study.locking_seconds(periods) / parts,
            .task_bytes = study.locking_bytes(),
            .row_bytes = 4.0 * periods / parts,
            .extendable = true};
  }
};

std::vector<Null> pilots(const RhythmsStudy& study) {
  std::vector<Null> nulls{{"pilot", study.shifts, pilot_surrogates, pilot_parts}};
  if (study.background_shifts) {
    nulls.push_back({"background_pilot", *study.background_shifts, pilot_surrogates, pilot_parts});
  }
  return nulls;
}

Null band_null(const RhythmsStudy& study) {
  return {"band_null", study.shifts, study.settings.surrogates};
}

Null background_null(const RhythmsStudy& study) {
  return {"background_null", study.chain_shifts(), study.settings.surrogates};
}

std::vector<std::size_t> all_periods(const RhythmsStudy& study) {
  std::vector<std::size_t> periods(study.grid.periods.size());
  std::iota(periods.begin(), periods.end(), 0);
  return periods;
}

/// The family of the second null: the bands and, if they were chosen from the data, a grid about
/// as fine as the wavelet resolves.
std::vector<std::size_t> background_periods(const RhythmsStudy& study,
                                            std::vector<std::size_t> bands) {
  if (!study.finds_bands()) return bands;
  const double step = study.settings.periods_per_decade / 20 / study.locking.wavelet_width;
  const auto stride = static_cast<std::size_t>(std::max(1.0, step));
  for (std::size_t period = 0; period < study.grid.periods.size(); period += stride) {
    bands.push_back(period);
  }
  return bands;
}

/// [surrogate, period]
Matrix<float> shifted_rates(Job& job, const RhythmsStudy& study, const Links& links,
                            const Null& null, std::span<const std::size_t> periods) {
  const auto outcome = job.run(null.stage(study, periods.size()), [&](Task& task) {
    const std::size_t surrogate = task.index() / null.parts;
    auto& locking = task.scratch([&] { return study.locking_at(periods); });
    task.prepare(surrogate,
                 [&] { null.shifts.load(job.key(null.name).child(surrogate), locking); });
    auto& rates = task.state([] { return std::vector<float>(); });
    const auto next = [&] { return task.index() % null.parts + rates.size() * null.parts; };
    while (next() < periods.size()) {
      rates.push_back(link_rate(locking, next(), links.threshold[periods[next()]]));
      if (next() < periods.size()) task.pause_point(1.0 * next() / periods.size());
    }
    return rates;
  });
  Matrix<float> rates(null.surrogates, periods.size());
  for (std::size_t task = 0; task < outcome.rows.size(); ++task) {
    for (std::size_t k = 0; k < outcome.rows[task].size(); ++k) {
      rates(task / null.parts, task % null.parts + k * null.parts) = outcome.rows[task][k];
    }
  }
  return rates;
}

/// What the cycle and the background alone would give: the higher of the two nulls' means.
std::vector<double> expected_rates(Job& job, const RhythmsStudy& study, const Links& links) {
  std::vector<double> expected(links.rate.size(), NAN);
  for (const Null& pilot : pilots(study)) {
    const FamilyTest test =
        test_family(links.rate, shifted_rates(job, study, links, pilot, all_periods(study)));
    std::ranges::transform(expected, test.null_mean, expected.begin(),
                           [](double a, double b) { return std::fmax(a, b); });
  }
  return expected;
}

std::vector<rhythms::Band> choose_bands(Job& job, const RhythmsStudy& study, const Links& links) {
  if (!study.finds_bands()) {
    return each(study.grid.bands, [](std::size_t at) { return rhythms::Band{at, at, at}; });
  }
  const std::vector<double> expected = expected_rates(job, study, links);
  std::vector<double> excess(expected.size());
  std::ranges::transform(links.rate, expected, excess.begin(), std::minus());
  const rhythms::Peaks peaks =
      rhythms::find_bands(study.grid.periods, excess, study.power, study.locking.wavelet_width);
  job.put("/sync/expected_link_rate", expected);
  job.put("/sync/excess_trend", peaks.trend);
  job.put("/sync/power", study.power);
  return peaks.bands;
}

void test_against_shifts(Job& job, const RhythmsStudy& study, const Links& links, Bands& bands) {
  const Matrix<float> null = shifted_rates(job, study, links, band_null(study), all_periods(study));
  const FamilyTest test = rhythms::test_link_rates(links.rate, null, study.grid.bands);
  bands.p_value = pick(test.p_value, bands.periods);
  bands.effect = pick(test.effect, bands.periods);
  bands.null_rate = pick(test.null_mean, bands.periods);
  std::vector<double> excess(links.rate.size());
  std::ranges::transform(links.rate, test.null_mean, excess.begin(), std::minus());
  bands.usual_null_rate = quantile(test.null_mean, 0.5);
  bands.broad = study.finds_bands() && quantile(excess, 0.1) > 0.15 * quantile(excess, 0.9);
  job.put("/sync/surrogate_link_rate", null);
}

void test_against_background(Job& job, const RhythmsStudy& study, const Links& links,
                             Bands& bands) {
  const std::vector<std::size_t> periods = background_periods(study, bands.periods);
  const Matrix<float> null = shifted_rates(job, study, links, background_null(study), periods);
  const FamilyTest test = test_family(pick(links.rate, periods), null);
  for (std::size_t band = 0; band < bands.size(); ++band) {
    bands.p_value[band] = std::max(bands.p_value[band], test.p_value[band]);
    bands.effect[band] = std::fmin(bands.effect[band], test.effect[band]);
    bands.null_rate[band] = std::fmax(bands.null_rate[band], test.null_mean[band]);
  }
  job.put("/sync/background/period", pick(study.grid.periods, periods));
  job.put("/sync/background/surrogate_link_rate", null);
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
  job.put("/bands/effect", bands.effect);
  job.put("/bands/p_value", bands.p_value);
}

}  // namespace

std::vector<Stage> band_stages(const RhythmsStudy& study, std::size_t bands) {
  const std::size_t periods = study.grid.periods.size();
  std::vector<Stage> stages;
  if (study.finds_bands()) {
    for (const Null& pilot : pilots(study)) stages.push_back(pilot.stage(study, periods));
  }
  stages.push_back(band_null(study).stage(study, periods));
  if (study.background_shifts) {
    stages.push_back(
        background_null(study).stage(study, bands + background_periods(study, {}).size()));
  }
  return stages;
}

Bands find_bands(Job& job, const RhythmsStudy& study, const Links& links) {
  Bands bands;
  bands.peaks = choose_bands(job, study, links);
  bands.periods = each(bands.peaks, &rhythms::Band::period);
  bands.threshold = pick(links.threshold, bands.periods);
  bands.rate = pick(links.rate, bands.periods);
  test_against_shifts(job, study, links, bands);
  if (study.background_shifts) test_against_background(job, study, links, bands);
  put_bands(job, study, bands);
  return bands;
}

}  // namespace crowdspin::studies
