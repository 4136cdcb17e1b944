#include "crowdspin/rhythms/steady.hpp"

#include <gmock/gmock.h>

#include "crowdspin/core/collect.hpp"
#include "rhythms/examples.hpp"

namespace crowdspin::rhythms {
namespace {

std::vector<SteadyCycle> steady_cycles_of(const Series& series) {
  return find_steady_cycles(series.values, calendar_periods(series), true, 0.05);
}

/// Of 40 records, those with a cycle. At a rate of 5%, more than 7 come once in 1400.
template <class Value>
int records_with_a_cycle(const Value& value) {
  int found = 0;
  for (int trial = 0; trial < 40; ++trial)
    found += steady_cycles_of(testing::series_from(4, 2000, value)).empty() ? 0 : 1;
  return found;
}

TEST(Steady, FindsThePeriodAndStrengthOfASineWhateverItsPhases) {
  Random random;
  for (const double apart : {0.0, testing::two_pi / 4}) {
    const auto cycles = steady_cycles_of(testing::series_from(4, 4000, [&](double c, double t) {
      return testing::sine(t, 25.3, c * apart) + random.normal();
    }));
    ASSERT_EQ(cycles.size(), 1);
    // A tenth of a cycle over the record.
    EXPECT_NEAR(4000 / cycles[0].period, 4000 / 25.3, 0.1);
    // An amplitude has an error of sqrt(2 / samples), and moves the share by 4/9 of that.
    EXPECT_NEAR(cycles[0].strength, 1.0 / 3, 4 * 0.5 * std::sqrt(2.0 / 16'000));
  }
}

TEST(Steady, ACycleOfOneChannelIsNotShared) {
  Random random;
  EXPECT_LE(records_with_a_cycle([&](std::size_t c, double t) {
              return (c == 0 ? testing::sine(t, 25.3) : 0) + random.normal();
            }),
            7);
}

TEST(Steady, FreeOscillatorsHaveNone) {
  Random random;
  double phase = 0;
  EXPECT_LE(records_with_a_cycle([&](std::size_t, double t) {
              phase += 0.03 * random.normal();
              return testing::sine(t, 25.3, phase) + 0.5 * random.normal();
            }),
            7);
}

TEST(Steady, TrendsAndWalksHaveNone) {
  Random random;
  EXPECT_LE(
      records_with_a_cycle([&](std::size_t, double t) { return t * t / 1e5 + random.normal(); }),
      7);
  double walk = 0;
  EXPECT_LE(records_with_a_cycle([&](std::size_t, double) { return walk += random.normal(); }), 7);
}

TEST(Steady, TheClockGivesTheDayAndTheWeek) {
  Random random;
  Series series = testing::series_from(4, 168 * 12, [&](double c, double t) {
    return testing::sine(t, 24, c) + testing::sine(t, 168) + random.normal();
  });
  series.has_clock = true;
  series.step = 3600;
  EXPECT_THAT(each(steady_cycles_of(series), &SteadyCycle::period),
              ::testing::ElementsAre(24, 168));
  EXPECT_EQ(calendar_name(168, series), "week");
}

TEST(Steady, EmptyConstantAndTinyRecordsHaveNone) {
  for (const std::size_t samples : {1, 2, 9, 200}) {
    for (const double value : {missing, 3.0}) {
      EXPECT_TRUE(find_steady_cycles(Matrix<double>(2, samples, value), {}, true, 0.05).empty());
    }
  }
  EXPECT_TRUE(find_steady_cycles(Matrix<double>(2, 200, 3), {24}, false, 0.05).empty());
}

double two_peaked(double t) { return testing::sine(t, 24) + 0.5 * testing::sine(t, 12, 1); }

TEST(Steady, ThePartHoldsTheHarmonicsButNotTheLevelOrOtherRhythms) {
  const Series series = testing::series_from(
      1, 2400, [](std::size_t, double t) { return 5 + two_peaked(t) + testing::sine(t, 10); });
  const Matrix<double> part = steady_part(series.values, {24});
  // Only the moving mean at the ends errs, which is one cycle in 100.
  for (std::size_t t = 0; t < 2400; ++t) ASSERT_NEAR(part(0, t), two_peaked(t), 0.01) << t;
}

TEST(Steady, AGapDoesNotShrinkThePart) {
  const Series series = testing::series_from(1, 2400, [](std::size_t, double t) {
    return t >= 960 && t < 1680 ? missing : two_peaked(t);
  });
  const Matrix<double> part = steady_part(series.values, {24});
  // The moving mean errs at the gap's edges, which is one cycle in 70.
  for (std::size_t t = 0; t < 2400; ++t) ASSERT_NEAR(part(0, t), two_peaked(t), 1.5 / 70) << t;
}

}  // namespace
}  // namespace crowdspin::rhythms
