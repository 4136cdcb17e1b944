#include "crowdspin/rhythms/bands.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/grid.hpp"
#include "rhythms/examples.hpp"

namespace crowdspin::rhythms {
namespace {

LinkCurve link_curve(const std::vector<double>& periods, const std::vector<double>& excess) {
  return {.periods = periods,
          .rate = excess,
          .expected = std::vector<double>(periods.size()),
          .longest_period = 24'480 / 8.0,
          .pairs = 105};
}

/// The periods of the bands in a rippled curve on a slope, with a plateau about each rhythm.
std::vector<double> bands_for(const std::vector<double>& rhythms, double half_width,
                              bool with_lines = false) {
  const std::vector<double> periods = geometric_grid(10, 180, std::pow(10, 0.01));
  std::vector<double> excess;
  for (const double period : periods) {
    double height = 0;
    for (const double rhythm : rhythms) {
      height = std::max(height, std::exp(-std::pow((period / rhythm - 1) / half_width, 6)));
    }
    excess.push_back(height * (1 + 0.1 * std::sin(40 * std::log(period))) + 0.1 * std::log(period));
  }
  std::vector<double> found;
  Lines lines;
  if (with_lines) {
    for (const double rhythm : rhythms)
      lines.of_channels.push_back(std::lround(100 * std::log10(rhythm / 10)));
  }
  const Peaks peaks = find_bands(link_curve(periods, excess), lines);
  for (const Band& band : peaks.bands) {
    if (excess[band.period] - peaks.trend[band.period] > 0.3) found.push_back(periods[band.period]);
  }
  return found;
}

TEST(Bands, EachPlateauIsOneBandAtItsRhythm) {
  const std::vector<double> rhythms{16, 45, 120};
  // The widest plateaus fill the range, as broad dependence does, so only lines tell them from it.
  for (const double half_width : {0.1, 0.2, 0.35}) {
    const std::vector<double> found = bands_for(rhythms, half_width, half_width > 0.3);
    ASSERT_EQ(found.size(), rhythms.size()) << half_width;
    for (std::size_t b = 0; b < found.size(); ++b) EXPECT_NEAR(found[b] / rhythms[b], 1, 0.03);
  }
}

TEST(Bands, RhythmsThatTheWaveletCannotResolveAreOne) {
  EXPECT_EQ(bands_for({40, 46}, 0.1).size(), 1);
  EXPECT_EQ(bands_for({40, 60}, 0.1).size(), 2);
}

TEST(Bands, ARiseToAnEndOfTheRangeIsABandOnlyWithALine) {
  for (const double rhythm : {10, 175}) {
    EXPECT_EQ(bands_for({rhythm}, 0.15).size(), 0);
    EXPECT_EQ(bands_for({rhythm}, 0.15, true).size(), 1);
  }
}

TEST(Bands, NoLinksGiveNoBand) {
  const std::vector<double> periods = geometric_grid(10, 180, 1.02);
  const std::vector<double> none(periods.size(), 0);
  EXPECT_TRUE(find_bands(link_curve(periods, none), {}).bands.empty());
  EXPECT_TRUE(
      find_bands(link_curve(periods, std::vector<double>(periods.size(), NAN)), {}).bands.empty());
}

TEST(Bands, LinesPartPlateausThatRunTogetherOrOffTheGrid) {
  EXPECT_EQ(bands_for({30, 45}, 0.3).size(), 1);
  EXPECT_THAT(bands_for({30, 45, 165}, 0.3, true),
              ::testing::Pointwise(::testing::DoubleNear(2), std::vector{30.0, 45.0, 165.0}));
}

/// Within half the width of the smoothing.
auto is_line_near(double period) { return ::testing::DoubleNear(period, 0.04 * period); }

TEST(Lines, StandAtEachChannelsRhythmWhateverItsScale) {
  Random random;
  const Series series = testing::series_from(4, 4000, [&](std::size_t c, double t) {
    if (c >= 2) return c == 2 ? missing : 7.0;
    return (c == 0 ? 1 : 1000) * (testing::sine(t, c == 0 ? 20 : 50) + random.normal());
  });
  const std::vector<double> periods = geometric_grid(4, 500, 1.02);
  const Lines lines = find_lines(series.values, periods);
  EXPECT_THAT(pick(periods, lines.of_channels),
              ::testing::ElementsAre(is_line_near(20), is_line_near(50)));
}

TEST(Lines, AWeakSharedRhythmShowsOnlyInTheSum) {
  // It adds a seventh to a channel's smoothed power, and 32 times as much to the sum's.
  Random random;
  const Series series = testing::series_from(32, 4000, [&](std::size_t, double t) {
    return 0.07 * testing::sine(t, 20) + random.normal();
  });
  const std::vector<double> periods = geometric_grid(10, 40, 1.02);
  const Lines lines = find_lines(series.values, periods);
  EXPECT_TRUE(lines.of_channels.empty());
  EXPECT_THAT(pick(periods, lines.of_sum), ::testing::ElementsAre(is_line_near(20)));
}

TEST(Lines, SharedNoiseAndWalksSeldomHaveOne) {
  Random random;
  const std::vector<double> periods = geometric_grid(4, 250, 1.02);
  for (const double memory : {0.0, 0.9, 1.0}) {
    int found = 0;
    for (int trial = 0; trial < 40; ++trial) {
      std::vector<double> shared(2000);
      for (std::size_t t = 1; t < shared.size(); ++t)
        shared[t] = memory * shared[t - 1] + random.normal();
      const Series series =
          testing::series_from(2, 2000, [&](std::size_t, std::size_t t) { return shared[t]; });
      const Lines lines = find_lines(series.values, periods);
      found += lines.of_channels.empty() && lines.of_sum.empty() ? 0 : 1;
    }
    EXPECT_LE(found, 7) << memory;  // At a rate of 5%, more come once in 1400.
  }
}

TEST(Bands, EchoesGoAndRhythmsOfTheirOwnStay) {
  const std::vector<double> periods{20, 40, 110};
  const auto kept = [&](double harmonic, const std::vector<double>& cycles) {
    const Series series = testing::series_from(2, 4400, [&](std::size_t, double t) {
      return harmonic * testing::sine(t, 20) + testing::sine(t, 40) + 0.5 * testing::sine(t, 110);
    });
    std::vector<Band> bands(3);
    for (std::size_t b = 0; b < 3; ++b) bands[b] = {b, b, b, Peak::power_of_channels};
    return each(without_echoes(bands, periods, cycles, series.values), &Band::period);
  };
  // A harmonic is an echo with under an eighth of the variance, or 0.354 of the amplitude.
  EXPECT_THAT(kept(0.3, {}), ::testing::ElementsAre(1, 2));
  EXPECT_THAT(kept(0.4, {}), ::testing::ElementsAre(0, 1, 2));
  EXPECT_THAT(kept(0.4, {100}), ::testing::ElementsAre(0, 1));
}

}  // namespace
}  // namespace crowdspin::rhythms
