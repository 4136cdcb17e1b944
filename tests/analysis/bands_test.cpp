#include "crowdspin/analysis/bands.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "crowdspin/core/grid.hpp"

namespace crowdspin::analysis {
namespace {

/// The periods of the bands in a rippled curve on a slope, with a plateau about each rhythm.
std::vector<double> bands_for(const std::vector<double>& rhythms, double half_width) {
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
  const Peaks peaks = find_bands(periods, excess);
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
  EXPECT_TRUE(find_bands(periods, std::vector<double>(periods.size(), 0)).bands.empty());
  EXPECT_TRUE(find_bands(periods, std::vector<double>(periods.size(), NAN)).bands.empty());
}

}  // namespace
}  // namespace crowdspin::analysis
