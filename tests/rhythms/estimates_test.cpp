#include "crowdspin/rhythms/estimates.hpp"

#include <gtest/gtest.h>

#include "rhythms/examples.hpp"

namespace crowdspin::rhythms {
namespace {

TEST(Estimates, TheErrorOfAMeanIsThatOfItsBlocks) {
  Course course;
  for (int block = 0; block < 10; ++block) {
    course.sum.insert(course.sum.end(), {2.0 * block, 0, 2.0 * block});
    course.weight.insert(course.weight.end(), {2, 0, 2});
  }
  const BlockEstimate estimate = estimate_mean(course, 0);
  EXPECT_DOUBLE_EQ(estimate.value, 4.5);
  EXPECT_NEAR(estimate.error, std::sqrt(11.0 / 12), 1e-12);
  EXPECT_NEAR(estimate.margin() / estimate.error, 2.262, 5e-4);  // Student's t with 9 degrees.
  EXPECT_EQ(estimate_mean(course, 24).degrees_of_freedom, 2);
}

TEST(Estimates, ACourseWithoutWeightClaimsNothing) {
  const BlockEstimate estimate = estimate_mean({{0, 0}, {0, 0}}, 1);
  EXPECT_TRUE(std::isnan(estimate.value) && std::isnan(estimate.margin()));
  EXPECT_EQ(estimate.p_value(), 1);
}

TEST(Estimates, IntervalsCoverTheMeanOfACourseWithMemory) {
  constexpr int trials = 1000;
  Random random;
  int misses = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Course course{std::vector<double>(1000), std::vector<double>(1000, 1)};
    double state = random.normal();
    for (double& value : course.sum) value = state = 0.8 * state + 0.6 * random.normal();
    misses += estimate_mean(course, 9).p_value() <= 0.05 ? 1 : 0;
  }
  EXPECT_NEAR(misses, 0.05 * trials, 4 * std::sqrt(trials * 0.05 * 0.95));
}

TEST(Estimates, ADifferenceFollowsWelch) {
  const BlockEstimate change = difference({1, 3, 9}, {11, 4, 4});
  EXPECT_DOUBLE_EQ(change.value, 10);
  EXPECT_DOUBLE_EQ(change.error, 5);
  EXPECT_DOUBLE_EQ(change.degrees_of_freedom, 625.0 / (9 + 64));
}

TEST(Estimates, AChannelThatIsAheadHasAPositiveLead) {
  const std::vector<double> ahead{0.7, -0.1, -0.6};
  Random random;
  const auto leads = estimate_leads(
      testing::phasors_from(
          3, 2400, [&](std::size_t c, double k) { return k + ahead[c] + 0.3 * random.normal(); }),
      0);
  const double error = 0.3 * std::sqrt(2.0 / 3 / 2400);
  for (std::size_t c = 0; c < 3; ++c) {
    EXPECT_NEAR(leads[c].value, ahead[c], 4 * error);
    // From 12 blocks, an error has a relative deviation of 1 / sqrt(22).
    EXPECT_NEAR(leads[c].error / error, 1, 3 / std::sqrt(22));
  }
  EXPECT_NEAR(leads[0].value + leads[1].value + leads[2].value, 0, 1e-12);
}

TEST(Estimates, LeadsMaySpreadAroundTheCircle) {
  for (const std::size_t channels : {2, 3, 8}) {
    const double apart = testing::two_pi / channels;
    const auto leads = estimate_leads(
        testing::phasors_from(channels, 100, [&](double c, double k) { return k + c * apart; }), 0);
    double sum = leads[0].value;
    for (std::size_t c = 1; c < channels; ++c) {
      sum += leads[c].value;
      EXPECT_NEAR(std::remainder(leads[c].value - leads[0].value - c * apart, testing::two_pi), 0,
                  1e-4);
    }
    EXPECT_NEAR(sum, 0, 1e-12);
  }
}

TEST(Estimates, AChannelWithoutAPhaseDoesNotMoveTheOthersLeads) {
  const std::vector<double> ahead{0.5, -0.5, missing};
  const auto leads = estimate_leads(
      testing::phasors_from(3, 100, [&](std::size_t c, double k) { return k + ahead[c]; }), 0);
  EXPECT_NEAR(leads[0].value, 0.5, 1e-4);
  EXPECT_NEAR(leads[1].value, -0.5, 1e-4);
  EXPECT_TRUE(std::isnan(leads[2].value));
}

TEST(Estimates, TheMeanPeriodIsTheRhythmsAndNotTheWavelets) {
  const Series series =
      testing::series_from(2, 4000, [](double c, double t) { return testing::sine(t, 21.7, c); });
  signal::Locking locking(series.values, {.periods = {20}});
  // Of 1140 radians, each end bends under 0.1, and rounding its time by a quarter sample 0.07.
  EXPECT_NEAR(mean_period(locking.phasors(0, 4)), 21.7, 21.7 * 2 * (0.1 + 0.07) / 1140);
}

}  // namespace
}  // namespace crowdspin::rhythms
