#include "crowdspin/rhythms/cycle.hpp"

#include "rhythms/examples.hpp"
#include "support/checks.hpp"

namespace crowdspin::rhythms {
namespace {

using signal::SyntheticKind;
using testing::cycle_of;
using testing::synthetic_series;
using testing::without_clock;

TEST(Cycle, TheClockGivesDaysAndWeeks) {
  for (const auto kind : {SyntheticKind::nights, SyntheticKind::trend, SyntheticKind::sparse,
                          SyntheticKind::bursty, SyntheticKind::spiky}) {
    const Series series = synthetic_series(kind, 12'000);
    EXPECT_EQ(describe_shifts(cycle_of(series), series), "whole days");
  }
  for (const std::size_t days : {15, 30, 125}) {
    const Series series = synthetic_series(SyntheticKind::commute, 96 * days);
    EXPECT_EQ(describe_shifts(cycle_of(series), series), "whole weeks") << days;
  }
}

TEST(Cycle, IsFoundWithoutAClock) {
  const auto found = [](SyntheticKind kind) {
    return cycle_of(without_clock(synthetic_series(kind, 12'000))).length;
  };
  EXPECT_EQ(found(SyntheticKind::commute), 672);
  EXPECT_NEAR(found(SyntheticKind::nights), 1440, 5);
}

TEST(Cycle, NoiseAndPassingRhythmsAreSeldomTakenForOne) {
  int found = 0;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    for (const auto& rhythms : {std::vector<double>{}, std::vector<double>{20, 70}}) {
      const Series series = synthetic_series(SyntheticKind::flat, 12'000, seed, rhythms);
      found += cycle_of(without_clock(series)).exists() ? 1 : 0;
    }
  }
  EXPECT_LE(found, 3);
}

TEST(Cycle, NamesItsResolvedHarmonics) {
  const Cycle week{672, 96};
  EXPECT_EQ(week.harmonic_at(32.5), 3);
  EXPECT_EQ(week.harmonic_at(40), std::nullopt);
  EXPECT_EQ(week.harmonic_at(8), std::nullopt);
  EXPECT_EQ(Cycle{}.harmonic_at(1), std::nullopt);
}

TEST(Cycle, NamesTheSideBandsThatItGivesARhythm) {
  const Cycle week{672, 96};
  EXPECT_TRUE(week.makes_side_band(40, 28.2));
  EXPECT_TRUE(week.makes_side_band(40, 69));
  EXPECT_FALSE(week.makes_side_band(40, 40));
  EXPECT_FALSE(week.makes_side_band(40, 55));
}

TEST(Cycle, AGivenOneMustRepeat) {
  const Series series = synthetic_series(SyntheticKind::commute, 2000);
  EXPECT_EQ(given_cycle(672, series).day, 96);
  EXPECT_REFUSED(given_cycle(1001, series), "half the record");
}

}  // namespace
}  // namespace crowdspin::rhythms
