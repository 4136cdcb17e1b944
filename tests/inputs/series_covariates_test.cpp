#include <gmock/gmock.h>

#include "inputs/series_text.hpp"
#include "support/checks.hpp"

namespace crowdspin::inputs {
namespace {

/// The channels, a bar, and the covariates.
std::string with_covariates(std::initializer_list<std::string_view> texts,
                            const SeriesRequest& request) {
  const SeriesInput input = series_in(texts, request);
  SeriesInput covariates;
  covariates.series.names = input.series.covariate_names;
  covariates.series.values = input.series.covariates;
  return in_short(input) + " | " + in_short(covariates);
}

constexpr std::string_view rainy = "rain,a,b\n90,1,4\n70,2,5\n80,3,6\n60,0,1\n";

TEST(Covariates, AreColumnsOfAWideTable) {
  for (const SeriesRequest& request : {
           SeriesRequest{.columns = {"b"}, .covariates = {"Rain"}},
           SeriesRequest{.columns = {"rain", "b"}, .covariates = {"1"}},
           SeriesRequest{.top = 1, .covariates = {"rain"}},
       }) {
    EXPECT_EQ(with_covariates({rainy}, request), "b 4 5 6 1 | rain 90 70 80 60");
  }
  EXPECT_EQ(with_covariates({rainy}, {.bin_width = Duration{2}, .covariates = {"b", "rain"}}),
            "a 3 3 | b 9 7; rain 160 140");
  const testing::TextFile map("a,both\nb,both\n", "map.csv");
  EXPECT_EQ(with_covariates({rainy}, {.channel_map = map.path(), .covariates = {"rain"}}),
            "both 5 7 9 1 | rain 90 70 80 60");
  EXPECT_THAT(describe(series_in({rainy}, {.covariates = {"rain"}})),
              ::testing::Contains("1 covariate: rain."));
}

TEST(Covariates, AreChannelsOfOtherLayouts) {
  const SeriesRequest by_name{.channel_column = {"who"}, .top = 1, .covariates = {"a"}};
  EXPECT_EQ(
      with_covariates({"time,who,value\n0,a,9\n0,b,1\n0,c,2\n1,a,8\n1,b,1\n1,c,3\n"}, by_name),
      "0+1: c 2 3 | a 9 8");
  EXPECT_EQ(with_covariates({"time,who\n0,a\n1,a\n2,a\n3,b\n4,c\n61,c\n"}, by_name),
            "0+60: c 1 1 | a 3 0");
  EXPECT_EQ(with_covariates({"time,v\n0,1\n1,2\n", "time,v\n0,3\n1,4\n"}, {.covariates = {"a"}}),
            "0+1: b 3 4 | a 1 2");
}

TEST(Covariates, MustExistAndLeaveAChannel) {
  EXPECT_REFUSED(brief(rainy, {.covariates = {"rian"}}), "--covariates: ");
  EXPECT_REFUSED(brief(rainy, {.covariates = {"1:3"}}), "leaves no channel");
  EXPECT_REFUSED(brief(rainy, {.covariates = {"rain", "1"}}), "twice");
  EXPECT_REFUSED(brief("time,who\n0,a\n", {.channel_column = {"who"}, .covariates = {"rain"}}),
                 "--covariates: the input has no channel 'rain'");
}

}  // namespace
}  // namespace crowdspin::inputs
