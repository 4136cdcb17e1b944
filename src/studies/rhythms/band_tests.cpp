#include "studies/rhythms/band_tests.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/p_value.hpp"
#include "crowdspin/rhythms/robust.hpp"

namespace crowdspin::studies {
namespace {

std::vector<double> first_row(const Matrix<float>& values) {
  return {values.row(0).begin(), values.row(0).end()};
}

/// [series, band], from [series, band and pair].
Matrix<float> mean_over_pairs(const Matrix<float>& pairs, std::size_t bands) {
  Matrix<float> means(pairs.rows(), bands);
  for (std::size_t k = 0; k < means.flat().size(); ++k) {
    const std::size_t count = pairs.columns() / bands;
    const std::span of_band = pairs.flat().subspan(k * count, count);
    means.flat()[k] = static_cast<float>(
        rhythms::observed_mean(std::vector<double>(of_band.begin(), of_band.end())));
  }
  return means;
}

/// A seam can break a link in a surrogate and not in the data. So the data's rate is lowered by
/// what the surrogates' would gain if none of their cut windows had had a link.
std::vector<double> rates_less_seams(const RhythmsStudy& study, const Links& links,
                                     const std::vector<std::size_t>& periods,
                                     const std::vector<double>& null_rate) {
  std::vector<double> rates = pick(links.rate, periods);
  for (std::size_t k = 0; k < rates.size(); ++k) {
    const double uncut =
        study.shifts.uncut_share(study.locking.window_cycles * study.grid.periods[periods[k]]);
    rates[k] =
        std::max(rates[k] - null_rate[k] * (1 / uncut - 1), std::min(rates[k], null_rate[k]));
  }
  return rates;
}

}  // namespace

void PeriodTests::weaken_by(const PeriodTests& other, std::size_t place) {
  p_value[place] = std::max(p_value[place], other.p_value[place]);
  score[place] = std::fmin(score[place], other.score[place]);
  null_rate[place] = std::fmax(null_rate[place], other.null_rate[place]);
  rate_effect[place] = std::fmin(rate_effect[place], other.rate_effect[place]);
  null_agreement[place] = std::fmax(null_agreement[place], other.null_agreement[place]);
}

PeriodTests test_periods(const RhythmsStudy& study, const Links& links,
                         const std::vector<rhythms::Band>& peaks, const Probe& probe,
                         const Synchrony& data, const Synchrony& null) {
  // Lines that no shift moves were not chosen for their synchrony. They
  // make small families of their own.
  std::vector<std::size_t> unchosen;
  for (std::size_t band = 0; band < peaks.size(); ++band) {
    if (peaks[band].peak == rhythms::Peak::power_of_channels) unchosen.push_back(band);
  }
  const FamilyTest plain = test_family(pick(links.rate, probe.rate_periods), null.rate);
  std::vector<double> rates = rates_less_seams(study, links, probe.rate_periods, plain.null_mean);
  const auto column_of = [&](std::size_t period) -> std::size_t {
    return std::ranges::find(probe.rate_periods, period) - probe.rate_periods.begin();
  };
  const std::vector<std::size_t> columns = each(probe.periods, column_of);
  const std::vector<std::size_t> line_columns =
      each(unchosen, [&](std::size_t band) { return columns[band]; });
  std::array families{
      study.finds_bands() ? test_family(rates, null.rate)
                          : test_family(pick(rates, columns), pick_columns(null.rate, columns)),
      test_family(first_row(data.agreement), null.agreement),
      test_family(pick(rates, line_columns), pick_columns(null.rate, line_columns)),
      test_family(pick(first_row(mean_over_pairs(data.pairs, probe.bands)), unchosen),
                  pick_columns(mean_over_pairs(null.pairs, probe.bands), unchosen))};
  correct_across(families);
  const auto& [of_rates, of_agreement, rates_at_lines, steady_at_lines] = families;

  PeriodTests tests{.p_value = {},
                    .score = {},
                    .null_rate = pick(plain.null_mean, columns),
                    .rate_effect = pick(plain.effect, columns),
                    .null_agreement = of_agreement.null_mean};
  for (std::size_t k = 0; k < probe.periods.size(); ++k) {
    const std::size_t column = study.finds_bands() ? columns[k] : k;
    // One shared step aligns the channels at every long period, so alignment needs a line.
    const bool by_links_alone =
        k < peaks.size() && peaks[k].peak == rhythms::Peak::link_rate && !study.is_lagged();
    tests.p_value.push_back(
        std::min(of_rates.p_value[column], by_links_alone ? 1 : of_agreement.p_value[k]));
    tests.score.push_back(std::fmax(of_rates.effect[column], of_agreement.effect[k]));
  }
  for (std::size_t k = 0; k < unchosen.size(); ++k) {
    double& p_value = tests.p_value[unchosen[k]];
    p_value = std::min({p_value, rates_at_lines.p_value[k], steady_at_lines.p_value[k]});
  }
  return tests;
}

}  // namespace crowdspin::studies
