#include "crowdspin/rhythms/background.hpp"

#include <gtest/gtest.h>

#include "rhythms/examples.hpp"
#include "crowdspin/rhythms/nulls.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::rhythms {
namespace {

Background background_of(signal::SyntheticKind kind, std::size_t samples) {
  const Series series = testing::synthetic_series(kind, samples);
  return Background::fit(series, testing::cycle_of(series));
}

TEST(Background, FindsSwellsAndWeekendsWhereThereAreSome) {
  const Background nights = background_of(signal::SyntheticKind::nights, 12'000);
  EXPECT_FALSE(nights.has_swell() || nights.has_weekend());
  const Background trend = background_of(signal::SyntheticKind::trend, 12'000);
  EXPECT_TRUE(trend.has_swell());
  EXPECT_FALSE(trend.has_weekend());
  EXPECT_TRUE(background_of(signal::SyntheticKind::commute, 96 * 10).has_weekend());
  const Background weeks = background_of(signal::SyntheticKind::commute, 96 * 70);
  EXPECT_FALSE(weeks.has_swell() || weeks.has_weekend());
}

TEST(Background, ItsResidualsRestoreTheData) {
  Series series = testing::synthetic_series(signal::SyntheticKind::trend, 8 * 1440);
  series.values(0, 100) = missing;
  const Background background = Background::fit(series, {1440, 1440});
  std::vector<double> values(background.residuals().row(0).begin(),
                             background.residuals().row(0).end());
  background.restore(0, values);
  EXPECT_TRUE(is_missing(values[100]));
  for (std::size_t t = 101; t < values.size(); ++t) {
    ASSERT_NEAR(values[t], series.values(0, t), 1e-9);
  }
}

TEST(Background, ShiftsAboutItKeepEachDaysLevel) {
  const Series series = testing::synthetic_series(signal::SyntheticKind::trend, 8 * 1440);
  const Cycle days{1440, 1440};
  const ChannelShifts shifts(series, days, {}, Background::fit(series, days));
  std::vector<double> shifted(series.samples());
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    shifts.shift(0, RandomKey(seed), shifted);
    std::vector<double> own;
    std::vector<double> moved;
    for (std::size_t day = 0; day < 8; ++day) {
      own.push_back(mean(series.values.row(0).subspan(day * 1440, 1440)));
      moved.push_back(mean(std::span(shifted).subspan(day * 1440, 1440)));
    }
    EXPECT_GT(correlation(own, moved), 0.98);
  }
}

}  // namespace
}  // namespace crowdspin::rhythms
