#include <gtest/gtest.h>

#include <cmath>

#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/signal/locking.hpp"
#include "crowdspin/signal/surrogates.hpp"
#include "signal/reference.hpp"
#include "signal/samples.hpp"
#include "support/targets.hpp"

namespace crowdspin::signal {
namespace {

std::vector<double> fast_thresholds(const Matrix<double>& data, const LockingSettings& settings,
                                    std::size_t surrogates) {
  const SurrogateSource source(data, {});
  SurrogateMaker maker(source);
  Locking locking(data, settings);
  Matrix<std::int64_t> histograms(settings.periods.size(), locking_bins);
  for (std::size_t surrogate = 0; surrogate < surrogates; ++surrogate) {
    locking.load_surrogate(maker, RandomKey().child(surrogate));
    for (std::size_t period = 0; period < histograms.rows(); ++period) {
      locking.add_histogram(period, histograms.row(period));
    }
  }
  std::vector<double> thresholds(histograms.rows());
  for (std::size_t period = 0; period < histograms.rows(); ++period) {
    thresholds[period] = link_threshold(histograms.row(period), settings);
  }
  return thresholds;
}

void expect_plain_thresholds(const Matrix<double>& data, const LockingSettings& settings,
                             std::size_t surrogates) {
  const SurrogateSource source(data, {});
  SurrogateMaker maker(source);
  std::vector<double> plain;
  for (const double period : settings.periods) {
    std::vector<double> pooled;
    for (std::size_t surrogate = 0; surrogate < surrogates; ++surrogate) {
      const Matrix<double> values =
          reference::locking(maker.make(RandomKey().child(surrogate)), period, settings);
      pooled.insert(pooled.end(), values.flat().begin(), values.flat().end());
    }
    plain.push_back(quantile(std::move(pooled), settings.threshold_quantile));
  }
  testing::on_every_target([&] {
    const std::vector<double> fast = fast_thresholds(data, settings, surrogates);
    for (std::size_t k = 0; k < fast.size(); ++k) {
      EXPECT_NEAR(fast[k], plain[k], 0.002) << "period " << settings.periods[k];
    }
  });
}

TEST(Threshold, MatchesThePlainVersionOnNoise) {
  expect_plain_thresholds(white_noise(12, 12'007), {.periods = {3.7, 5, 7.1, 10, 13.8, 45.7, 178}},
                          2);
}

TEST(Threshold, MatchesThePlainVersionOnCounts) {
  using enum SyntheticKind;
  for (const SyntheticKind kind : {protest, sparse, spiky}) {
    SCOPED_TRACE(synthetic_kind_names.at(static_cast<std::size_t>(kind)));
    expect_plain_thresholds(counts(kind, 12, 12'000), {.periods = {10, 27.5, 120}}, 2);
  }
}

TEST(Threshold, MatchesThePlainVersionOnRareEvents) {
  Random random;
  Matrix<double> data(12, 12'000);
  for (double& value : data.flat()) value = random.poisson(0.03);
  expect_plain_thresholds(data, {.periods = {10, 12, 14}}, 3);
}

TEST(Threshold, MatchesThePlainVersionWithOtherSettings) {
  const Matrix<double> data = white_noise(12, 12'000);
  expect_plain_thresholds(data, {.periods = {12, 40}, .wavelet_width = 0.6}, 1);
  expect_plain_thresholds(data, {.periods = {12, 40}, .wavelet_width = 2}, 1);
  expect_plain_thresholds(data, {.periods = {12, 40}, .window_cycles = 4.5}, 1);
  expect_plain_thresholds(data, {.periods = {12, 40}, .window_cycles = 20}, 1);
  expect_plain_thresholds(data, {.periods = {12, 40}, .threshold_quantile = 0.9}, 1);
}

// Direct convolution in NumPy gives 0.901 from 225,000 cycles of pairs. Such an estimate scatters
// by about 0.001, and the fast path may add 0.002.
TEST(Threshold, IsTheKnownValueOnWhiteNoise) {
  EXPECT_NEAR(fast_thresholds(white_noise(15, 24'480), {.periods = {20}}, 10)[0], 0.901, 0.004);
}

TEST(Threshold, InterpolatesWithinABin) {
  EXPECT_DOUBLE_EQ(link_threshold(std::vector<std::int64_t>(locking_bins, 100), {}), 0.99);
  EXPECT_TRUE(is_missing(link_threshold(std::vector<std::int64_t>(locking_bins, 0), {})));
}

}  // namespace
}  // namespace crowdspin::signal
