#include <gmock/gmock.h>

#include "inputs/series_text.hpp"
#include "support/checks.hpp"

namespace crowdspin::inputs {
namespace {

/// "c = on, c = off: 0 1 -1".
std::string conditions_in(std::string_view text, const SeriesRequest& request) {
  const Conditions conditions = series_in({text}, request).series.conditions;
  return fmt::format(
      "{}: {}", fmt::join(conditions.names, ", "),
      fmt::join(std::vector<int>(conditions.of_sample.begin(), conditions.of_sample.end()), " "));
}

TEST(ConditionColumn, LabelsSamplesAndIsNoChannel) {
  constexpr std::string_view text = "time,c,a\n1,1,5\n0,0,4\n2,,6\n4,1.0,7\n";
  EXPECT_EQ(conditions_in(text, {.condition_column = "c"}), "c = 1, c = 0: 1 0 -1 -1 0");
  EXPECT_EQ(brief(text, {.columns = {"2:3"}, .condition_column = "c"}), "0+1: a 4 5 6 nan 7");
  EXPECT_THAT(
      describe(series_in({text}, {.condition_column = "c"})),
      ::testing::Contains("Conditions: 'c = 1' (2 samples) and 'c = 0' (1 sample); 2 in neither."));
}

TEST(ConditionColumn, LeavesSamplesWhoseRowsDisagreeInNeither) {
  constexpr std::string_view text = "c,a\non,1\non,1\non,1\noff,1\noff,1\noff,1\n";
  EXPECT_EQ(conditions_in(text, {.bin_width = Duration{2}, .condition_column = "c"}),
            "c = on, c = off: 0 -1 1");
  EXPECT_REFUSED(brief(text, {.bin_width = Duration{4}, .condition_column = "c"}), "--bin-width");
  EXPECT_EQ(conditions_in("time,who,value,c\n0,a,1,x\n0,b,1,x\n1,a,1,x\n1,b,1,y\n2,b,1,y\n",
                          {.channel_column = {"who"}, .condition_column = "c"}),
            "c = x, c = y: 0 -1 1");
}

TEST(ConditionColumn, NeedsTwoValues) {
  EXPECT_REFUSED(brief("c,a\nx,1\ny,2\nz,3\n", {.condition_column = "c"}), "has 3: x, y and z");
  EXPECT_REFUSED(brief("c,a\nx,1\n,2\n", {.condition_column = "c"}), "has 1: x");
  EXPECT_REFUSED(brief("c,a\nx,1\ny,2\n", {.condition_column = "c", .split = "2"}), "only one");
}

TEST(Conditions, CombineWithSegmentsAndCovariates) {
  constexpr std::string_view text =
      "trial,time,c,a,z\n2,-1,y,3,7\n2,0,y,4,8\n1,-1,x,1,5\n1,0,x,2,6\n";
  SeriesRequest request{.segment_column = "trial", .covariates = {"z"}, .condition_column = "c"};
  EXPECT_EQ(conditions_in(text, request), "c = y, c = x: 1 1 0 0");
  const Series series = series_in({text}, request).series;
  EXPECT_EQ(series.segment_starts, std::vector<std::size_t>{2});
  EXPECT_EQ(series.covariates, Matrix<double>::of_rows(1, {5, 6, 7, 8}));
  EXPECT_EQ(conditions_in(text, {.segment_column = "trial", .split = "0"}),
            "before 0, from 0: 0 1 0 1");
}

TEST(Split, TakesAYearAndFollowsTheRowsOwnTimes) {
  constexpr std::string_view months =
      "date,a\n1967-11-01,1\n1967-12-01,2\n1968-01-01,3\n1968-02-01,4\n1968-03-01,5\n";
  EXPECT_EQ(conditions_in(months, {.split = "1968"}),
            "before 1968-01-01, from 1968-01-01: 0 0 1 1 1");
  EXPECT_THAT(conditions_in(months, {.split = "1968-02-01"}), ::testing::EndsWith(": 0 0 0 1 1"));
  EXPECT_EQ(series_in({months}, {.to = "1967"}).series.samples(), 2U);
  EXPECT_REFUSED(brief(months, {.split = "1967"}), "no sample before it");
  EXPECT_REFUSED(brief(months, {.split = "1968-03-02"}), "no sample from then on");
}

TEST(Split, CountsSamplesOrTimeAndSparesABinAcrossIt) {
  constexpr std::string_view text = "a\n1\n2\n3\n4\n5\n6\n";
  EXPECT_EQ(conditions_in(text, {.from = "2", .split = "4"}),
            "before sample 4, from sample 4: 0 0 1 1 1");
  EXPECT_EQ(conditions_in(text, {.rate = Duration{2}, .split = "2s"}),
            "before 2s, from 2s: 0 0 0 0 1 1");
  EXPECT_EQ(
      conditions_in("time,who\n0,a\n70,a\n130,a\n", {.channel_column = {"who"}, .split = "90"}),
      "before 90, from 90: 0 -1 1");
}

}  // namespace
}  // namespace crowdspin::inputs
