#include "crowdspin/rhythms/covariates.hpp"

#include <gmock/gmock.h>

#include "crowdspin/rhythms/robust.hpp"
#include "crowdspin/rhythms/segments.hpp"
#include "rhythms/examples.hpp"
#include "support/checks.hpp"

namespace crowdspin::rhythms {
namespace {

constexpr std::size_t driven_samples = 3200;

/// Each channel is 10, plus noise of variance 1, plus twice the covariate after its own delay.
Series driven_series(const std::vector<std::size_t>& delays) {
  Random random;
  const Matrix<double> drive =
      testing::series_from(1, driven_samples, [&](std::size_t, std::size_t) {
        return random.normal();
      }).values;
  Series series =
      testing::series_from(delays.size(), driven_samples, [&](std::size_t c, std::size_t t) {
        return 10 + random.normal() + (t >= delays[c] ? 2 * drive(0, t - delays[c]) : 0);
      });
  series.covariate_names = {"rain"};
  series.covariates = drive;
  return series;
}

/// The slope of a channel on the delayed covariate, over the observed samples.
double slope_on_drive(const Series& series, std::size_t channel, std::size_t delay) {
  std::vector<double> products;
  for (std::size_t t = delay; t < series.samples(); ++t)
    products.push_back((series.values(channel, t) - 10) * series.covariates(0, t - delay));
  return observed_mean(products);
}

TEST(Covariates, GoFromEachChannelAtItsOwnDelay) {
  const std::vector<std::size_t> delays{0, 7, 60, driven_samples};
  Series series = driven_series(delays);
  const std::vector<double> explained = remove_covariates(series);
  const double error = 1 / std::sqrt(driven_samples);
  for (std::size_t c = 0; c < 3; ++c) {
    EXPECT_NEAR(slope_on_drive(series, c, delays[c]), 0, 4 * error);
    EXPECT_NEAR(observed_mean(series.values.row(c)), 10, 4 * std::sqrt(5) * error);
    EXPECT_NEAR(explained[c], 0.8, 4 * 0.4 * error);
  }
  // By chance, 251 delays take a chi-squared number of the samples' shares.
  EXPECT_LT(explained[3], 4 * std::sqrt(2 * 251) / driven_samples);
}

TEST(Covariates, GapsStay) {
  Series series = driven_series({0, 0});
  series.values(0, 500) = series.covariates(0, 900) = missing;
  remove_covariates(series);
  EXPECT_TRUE(is_missing(series.values(0, 500)));
  EXPECT_EQ(std::ranges::count_if(series.values.flat(), is_missing), 1);
}

TEST(Covariates, GoFromAChannelWithALongGapToo) {
  Series series = driven_series({0, 0});
  std::ranges::fill(series.values.row(0).subspan(1000, 1000), missing);
  remove_covariates(series);
  EXPECT_NEAR(slope_on_drive(series, 0, 0), 0, 4 / std::sqrt(2200));
}

TEST(Covariates, NoDelayReachesIntoTheNextSegment) {
  Series series = driven_series({0, 0});
  series.segment_starts = {1600};
  // Two pulses with a mean of 0, which end 10 samples before the second segment.
  series.covariates = Matrix<double>(1, driven_samples);
  series.covariates(0, 1580) = 1;
  series.covariates(0, 1590) = -1;
  const Matrix<double> before = series.values;
  remove_covariates(series);
  EXPECT_NE(series.values(0, 1599), before(0, 1599));
  EXPECT_TRUE(std::ranges::equal(series.values.row(0).subspan(1600), before.row(0).subspan(1600)));
}

TEST(Covariates, ASumOfChannelsOrAConstantIsRefused) {
  Series series = driven_series({0, 3, 5});
  for (std::size_t t = 0; t < driven_samples; ++t)
    series.covariates(0, t) = series.values(0, t) + 2 * series.values(2, t);
  EXPECT_REFUSED(remove_covariates(series), "rain is a sum or mean of the channels");
  for (const double value : {missing, 4.0, 0.1}) {
    series.covariates = Matrix<double>(1, driven_samples, value);
    EXPECT_REFUSED(remove_covariates(series), "rain is empty or constant") << value;
  }
}

TEST(Segments, AreLevelledToTheChannelsMean) {
  Series series;
  series.values = Matrix<double>::of_rows(1, {1, 3, missing, 9, missing, 11, 6});
  series.segment_starts = {2, 3, 6};
  level_segments(series);
  const auto gap = ::testing::IsNan();
  EXPECT_THAT(std::vector(series.values.flat().begin(), series.values.flat().end()),
              ::testing::ElementsAre(5, 7, gap, 5, gap, 7, 6));
}

}  // namespace
}  // namespace crowdspin::rhythms
