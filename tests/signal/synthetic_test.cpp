#include "crowdspin/signal/synthetic.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "crowdspin/core/statistics.hpp"
#include "crowdspin/signal/locking.hpp"
#include "crowdspin/signal/spectrum.hpp"
#include "crowdspin/signal/wavelet.hpp"
#include "signal/samples.hpp"

namespace crowdspin::signal {
namespace {

std::vector<double> envelope(const Matrix<double>& data, double period) {
  std::vector<double> amplitudes;
  for (const auto z : morlet_transform(data.row(0), period)) amplitudes.push_back(std::abs(z));
  return amplitudes;
}

TEST(Synthetic, FlatCountsArePoissonFromTwentyToAHalf) {
  const Matrix<double> data = counts(SyntheticKind::flat, 3, 40'000);
  for (const auto& [channel, rate] : {std::pair{0, 20.0}, {1, std::sqrt(10.0)}, {2, 0.5}}) {
    EXPECT_NEAR(mean(data.row(channel)), rate, 4 * std::sqrt(rate / 40'000));
    EXPECT_NEAR(variance(data.row(channel)), rate,
                4 * std::sqrt((rate + 2 * rate * rate) / 40'000));
  }
  EXPECT_NEAR(correlation(data.row(0), data.row(1)), 0, 4 / std::sqrt(40'000));
}

TEST(Synthetic, EachKindHasItsShape) {
  using enum SyntheticKind;
  const auto rate = [](SyntheticKind kind, std::size_t from, std::size_t length) {
    return mean(counts(kind, 1, 14'400).row(0).subspan(from, length));
  };
  // Each tolerance is four Poisson errors or more.
  EXPECT_NEAR(rate(nights, 340, 40), 20 * 1.62, 3.6);
  EXPECT_NEAR(rate(nights, 1000, 160), 20 * 0.02, 0.2);
  EXPECT_NEAR(rate(trend, 5040, 1440) / rate(trend, 12'960, 1440), 14.6, 1.3);
  EXPECT_NEAR(rate(trend, 0, 14'400) / rate(sparse, 0, 14'400), 20, 0.8);
  EXPECT_NEAR(rate(commute, 31, 3), 65, 19);
  EXPECT_NEAR(rate(commute, 5 * 96 + 31, 3), 7.5, 6.4);

  // Only these two have fast changes beyond counting noise, whose steps have a variance of 2 x
  // rate.
  for (const SyntheticKind kind : {nights, bursty, spiky}) {
    const Matrix<double> data = counts(kind, 1, 14'400);
    const double steps = 2 * variance(data.row(0)) * (1 - lag_one_autocorrelation(data.row(0)));
    EXPECT_EQ(steps > 2.5 * mean(data.row(0)), kind != nights);
  }
}

TEST(Synthetic, APermanentRhythmHasTheStatedStrength) {
  const Matrix<double> data = counts(SyntheticKind::flat, 1, 20'000,
                                     {.periods = {50},
                                      .strength = 0.3,
                                      .episode_cycles = 1e6,
                                      .episode_share = 1,
                                      .participation = 1});
  EXPECT_NEAR(amplitude_spectrum(data.row(0))[400] / 10'000, 20 * 0.3,
              4 * std::sqrt(2 * 20.0 / 20'000));
}

TEST(Synthetic, OnlyCoupledEpisodesFollowEachOther) {
  const auto followed = [](std::optional<double> coupling, std::size_t lag) {
    const Matrix<double> data =
        counts(SyntheticKind::flat, 1, 200'000, {.periods = {40, 10}, .coupling_lag = coupling});
    return correlation(std::span<const double>(envelope(data, 10)).first(190'000),
                       std::span<const double>(envelope(data, 40)).subspan(lag, 190'000));
  };
  EXPECT_GT(followed(300, 300), 0.85);
  EXPECT_GT(followed(300, 300), std::max(followed(300, 250), followed(300, 350)));
  // The slow rhythm has about 100 episodes.
  EXPECT_NEAR(followed(std::nullopt, 0), 0, 0.2);
}

TEST(Synthetic, TheProtestLocksAtItsPeriodsAlone) {
  const Matrix<double> data = counts(SyntheticKind::protest, 15, 24'480,
                                     {.periods = {protest_periods.begin(), protest_periods.end()}});
  Locking locking(data, {.periods = {18, 45, 110, 10, 180}});
  for (std::size_t k = 0; k < 5; ++k) {
    const LinkCount count = locking.count_links(k, 0.9);
    EXPECT_EQ(count.links > 0.04 * count.usable, k < 3) << k;
  }
}

}  // namespace
}  // namespace crowdspin::signal
