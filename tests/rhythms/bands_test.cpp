#include "crowdspin/rhythms/bands.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "crowdspin/core/grid.hpp"

namespace crowdspin::rhythms {
namespace {

/// The periods of the bands in a rippled curve on a slope, with a plateau about each rhythm.
std::vector<double> bands_for(const std::vector<double>& rhythms, double half_width,
                              bool with_power = false) {
  const std::vector<double> periods = geometric_grid(10, 180, std::pow(10, 0.01));
  std::vector<double> excess;
  std::vector<double> power;
  for (const double period : periods) {
    double height = 0;
    power.push_back(1);
    for (const double rhythm : rhythms) {
      height = std::max(height, std::exp(-std::pow((period / rhythm - 1) / half_width, 6)));
      if (with_power) power.back() += 5 * std::exp(-std::pow((period / rhythm - 1) / 0.05, 2));
    }
    excess.push_back(height * (1 + 0.1 * std::sin(40 * std::log(period))) + 0.1 * std::log(period));
  }
  std::vector<double> found;
  const Peaks peaks = find_bands(periods, excess, power);
  for (const Band& band : peaks.bands) {
    if (excess[band.period] - peaks.trend[band.period] > 0.3) found.push_back(periods[band.period]);
  }
  return found;
}

TEST(Bands, EachPlateauIsOneBandAtItsRhythm) {
  const std::vector<double> rhythms{16, 45, 120};
  for (const double half_width : {0.1, 0.2, 0.35}) {
    const std::vector<double> found = bands_for(rhythms, half_width);
    ASSERT_EQ(found.size(), rhythms.size()) << half_width;
    for (std::size_t b = 0; b < found.size(); ++b) EXPECT_NEAR(found[b] / rhythms[b], 1, 0.03);
  }
}

TEST(Bands, RhythmsThatTheWaveletCannotResolveAreOne) {
  EXPECT_EQ(bands_for({40, 46}, 0.1).size(), 1);
  EXPECT_EQ(bands_for({40, 60}, 0.1).size(), 2);
}

TEST(Bands, ARhythmAtAnEndOfTheRangeIsFound) {
  EXPECT_EQ(bands_for({10}, 0.15).size(), 1);
  EXPECT_EQ(bands_for({175}, 0.15).size(), 1);
}

TEST(Bands, NoLinksGiveNoBand) {
  const std::vector<double> periods = geometric_grid(10, 180, 1.02);
  const std::vector<double> none(periods.size(), 0);
  EXPECT_TRUE(find_bands(periods, none, none).bands.empty());
  EXPECT_TRUE(find_bands(periods, std::vector<double>(periods.size(), NAN), none).bands.empty());
}

TEST(Bands, ThePowerPartsPlateausThatRunTogetherOrOffTheGrid) {
  EXPECT_EQ(bands_for({30, 45}, 0.3).size(), 1);
  EXPECT_THAT(bands_for({30, 45, 165}, 0.3, true),
              ::testing::Pointwise(::testing::DoubleNear(2), std::vector{30.0, 45.0, 165.0}));
}

TEST(Bands, ThePowerPeaksAtEachChannelsRhythm) {
  Matrix<double> values(2, 4000);
  for (std::size_t t = 0; t < values.columns(); ++t) {
    values(0, t) = std::sin(2 * M_PI * t / 20);
    values(1, t) = 1000 * std::sin(2 * M_PI * t / 50);
  }
  EXPECT_THAT(mean_power(values, std::vector{20.0, 32.0, 50.0}),
              ::testing::Pointwise(::testing::DoubleNear(1e-3), std::vector{1.5, 0.0, 1.5}));
}

}  // namespace
}  // namespace crowdspin::rhythms
