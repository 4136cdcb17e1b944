#include "crowdspin/rhythms/periods.hpp"

#include <gmock/gmock.h>

#include "support/checks.hpp"

namespace crowdspin::rhythms {
namespace {

Series record_of(std::size_t samples) {
  Series series;
  series.values = Matrix<double>(2, samples);
  return series;
}

PeriodRequest range_of(std::optional<double> shortest, std::optional<double> longest) {
  PeriodRequest request;
  request.shortest = shortest;
  request.longest = longest;
  return request;
}

TEST(Periods, ThePapersRangeGivesThePapersGrid) {
  const PeriodGrid grid = choose_periods(range_of(10, 180), record_of(24'480));
  ASSERT_EQ(grid.periods.size(), 126);
  EXPECT_DOUBLE_EQ(grid.periods.front(), 10);
  EXPECT_NEAR(grid.periods[100], 100, 1e-9);
}

TEST(Periods, TheDefaultRunsFromFourSamplesToAnEighthOfTheLongestSegment) {
  Series series = record_of(801);
  const double ratio = std::pow(10, 0.01);
  const auto ends_near = [ratio](double longest) {
    return ::testing::AllOf(::testing::Le(longest), ::testing::Gt(longest / ratio));
  };
  EXPECT_DOUBLE_EQ(choose_periods({}, series).periods.front(), 4);
  EXPECT_THAT(choose_periods({}, series).periods.back(), ends_near(100));
  series.segment_starts = {100, 501};
  EXPECT_THAT(choose_periods({}, series).periods.back(), ends_near(50));
}

TEST(Periods, AnEndThatIsNotGivenMakesWay) {
  EXPECT_GT(choose_periods(range_of(200, {}), record_of(100'000)).periods.back(), 3000);
  EXPECT_DOUBLE_EQ(choose_periods(range_of({}, 3), record_of(1000)).periods.front(), 2);
}

TEST(Periods, RefusesWhatTheRecordCannotHold) {
  EXPECT_REFUSED(choose_periods(range_of({}, 180), record_of(805)), "longest usable period is 100");
  EXPECT_REFUSED(choose_periods(range_of(1, {}), record_of(800)), "--min-period");
  EXPECT_REFUSED(choose_periods(range_of(40, 20), record_of(800)), "exceeds --max-period");
  EXPECT_REFUSED(choose_periods({}, record_of(30)), "too short");
}

TEST(Periods, GivenBandsAreOnTheGridExactly) {
  PeriodRequest request = range_of(10, 180);
  request.bands = {300, 30, 30};
  const PeriodGrid grid = choose_periods(request, record_of(24'480));
  ASSERT_EQ(grid.bands.size(), 2);
  EXPECT_EQ(grid.periods[grid.bands[0]], 30);
  EXPECT_EQ(grid.periods[grid.bands[1]], 300);
  EXPECT_EQ(grid.periods.size(), 127);
}

}  // namespace
}  // namespace crowdspin::rhythms
