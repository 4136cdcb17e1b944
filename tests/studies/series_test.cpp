#include <cmath>
#include <numbers>
#include <set>

#include "crowdspin/core/random.hpp"
#include "crowdspin/studies/maxent.hpp"
#include "crowdspin/studies/phases.hpp"
#include "crowdspin/studies/rhythms.hpp"
#include "crowdspin/studies/surrogates.hpp"
#include "crowdspin/studies/synth.hpp"
#include "crowdspin/studies/transfer.hpp"
#include "studies/in_memory.hpp"

namespace crowdspin::studies {
namespace {

std::vector<double> cosine(double period, double phase, std::size_t samples) {
  std::vector<double> values(samples);
  for (std::size_t t = 0; t < samples; ++t) {
    values[t] = std::cos(2 * std::numbers::pi * t / period + phase);
  }
  return values;
}

TEST(Maxent, FitsTwoSpinsInClosedForm) {
  MaxentSettings settings;
  settings.fit_only = true;
  const auto found = results_of(
      series_of({{0, 0, 0, 0, 0, 1, 1, 1, 1, 1}, {0, 0, 0, 0, 1, 0, 1, 1, 1, 1}}), settings);
  EXPECT_NEAR(found.numbers("/maxent/J")[1], std::numbers::ln2, 1e-7);
  EXPECT_THAT(found.numbers("/maxent/h"), ::testing::Each(DoubleNear(0, 1e-7)));
  EXPECT_THAT(found.texts("/maxent/partner"), ElementsAre("1", "2"));
  EXPECT_FALSE(found.has("/heat_capacity/capacity"));
}

TEST(Transfer, ACopyOfCoinFlipsCarriesOneBitAtItsLag) {
  constexpr std::size_t samples = 4000;
  Random random;
  std::vector<double> flips(samples + 2);
  for (double& flip : flips) flip = static_cast<double>(random.below(2));
  TransferSettings settings;
  settings.lags = {{1}, {2}, {3}};
  settings.surrogates = 19;
  const auto found = results_of(
      series_of({{flips.begin() + 2, flips.end()}, {flips.begin(), flips.end() - 2}}), settings);
  // 2 ln 2 n times the shortfall is chi-squared with 2 degrees, and passes 28 once in a million.
  EXPECT_NEAR(found.numbers("/transfer/entropy")[3 + 1], 1, 28 / (2 * std::numbers::ln2 * samples));
  EXPECT_EQ(found.numbers("/transfer/p_value")[3 + 1], 0.05);
  EXPECT_EQ(found.numbers("/transfer/best_lag")[1], 2);
}

TEST(Surrogates, ShiftsKeepEachSamplesPlaceInTheCycle) {
  SurrogatesSettings settings;
  settings.surrogate.method = signal::SurrogateMethod::shift;
  settings.cycle = Duration{2};
  const auto found = results_of(series_of({{1, 2, 3, 4, 5}}), settings);
  const std::vector<double> values = found.numbers("/surrogates/values");
  std::set<std::vector<double>> kinds;
  for (auto row = values.begin(); row != values.end(); row += 5) kinds.emplace(row, row + 5);
  EXPECT_THAT(kinds, ElementsAre(ElementsAre(1, 2, 3, 4, 5), ElementsAre(3, 4, 1, 2, 5)));
}

TEST(Rhythms, FindsWhatSynthPlanted) {
  SynthSettings planting;
  planting.series = {.channels = 6, .samples = 6000, .rhythms = {.strength = 0.8}};
  planting.rhythms = {{30}};
  const auto made = results_of(planting);
  const Series series{.names = made.texts("/series/channel"),
                      .values = Matrix<double>::of_rows(6, made.numbers("/series/values"))};
  RhythmsSettings settings;
  settings.until = Until::sync;
  settings.bands = "30";
  settings.periods_per_decade = 10;
  settings.surrogates = settings.threshold_surrogates = 19;
  const auto found = results_of(series, settings);
  EXPECT_THAT(found.numbers("/bands/p_value"), ElementsAre(0.05));
  EXPECT_THAT(found.numbers("/bands/band"), ElementsAre(30));
  EXPECT_THAT(found.summary, HasSubstr("lock more than their surrogates"));
}

TEST(Phases, FollowACosine) {
  const Series series = series_of({cosine(20, 0, 1000), cosine(20, 1, 1000), cosine(27, 0, 1000)});
  WaveletSettings wavelet;
  wavelet.periods = {{20}};
  const std::vector<double> parts = results_of(series, wavelet).numbers("/phases/wavelet");
  const std::size_t middle = 1000 + 500;  // Of the second channel, after 25 whole cycles.
  EXPECT_NEAR(std::atan2(parts[2 * middle + 1], parts[2 * middle]), 1, 1e-3);

  PairLockingSettings locking;
  locking.periods = {{20}};
  const std::vector<double> pairs = results_of(series, locking).numbers("/phases/locking");
  EXPECT_NEAR(pairs[1000 + 500], 1, 1e-4);
  // Phases that drift by x radians over the window lock by |sin(x/2) / (x/2)|.
  const double half_drift = std::numbers::pi * 160 * (1.0 / 20 - 1.0 / 27);
  EXPECT_NEAR(pairs[2000 + 500], std::abs(std::sin(half_drift) / half_drift), 1.0 / 32);
}

TEST(Studies, RefuseSettingsAndSeriesThatNoFrontEndWouldPass) {
  const Series series = series_of({cosine(20, 0, 400), cosine(20, 1, 400)});
  RhythmsSettings settings;
  settings.surrogates = 0;
  EXPECT_REFUSED(results_of(series, settings), "--surrogates: 0 is out of range");
  TransferSettings idle;
  idle.surrogate.iterations = 5;
  EXPECT_REFUSED(results_of(series, idle), "--iterations does not apply");
  EXPECT_REFUSED(results_of(Series(), MaxentSettings()), "needs values");
  Series cut = series;
  cut.segment_starts = {400};
  EXPECT_REFUSED(results_of(cut, TransferSettings()), "segments");
}

}  // namespace
}  // namespace crowdspin::studies
