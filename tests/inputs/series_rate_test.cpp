#include "inputs/series_text.hpp"
#include "support/checks.hpp"

namespace crowdspin::inputs {
namespace {

constexpr std::string_view six_rows = "a\n1\n2\n3\n4\n5\n6\n";

TEST(Rate, GivesAnExactClock) {
  for (const Duration rate : {Duration{128}, parse_duration("128Hz")}) {
    const Series series = series_in({six_rows}, {.rate = rate}).series;
    EXPECT_TRUE(series.has_clock);
    EXPECT_EQ(series.start, 0);
    EXPECT_EQ(series.step, 1.0 / 128);
  }
  EXPECT_EQ(brief("a,5,2,7\nb,1,9,3\n", {.transpose = true, .rate = Duration{2}}),
            "0+0.5: a 5 2 7; b 1 9 3");
  EXPECT_EQ(brief("frame,a\n4,1\n6,2\n8,3\n", {.rate = Duration{4}}), "1+0.5: a 1 2 3");
}

TEST(Rate, MakesBoundsAndBinsTimes) {
  EXPECT_EQ(brief(six_rows, {.from = "500ms", .to = "1", .rate = Duration{4}}),
            "0.5+0.25: a 3 4 5");
  EXPECT_EQ(brief(six_rows, {.bin_width = lasting(0.1), .rate = Duration{30}}), "0+0.1: a 6 15");
  EXPECT_REFUSED(brief(six_rows, {.bin_width = lasting(0.3), .rate = Duration{4}}), "0.25 s");
}

TEST(Rate, IsRefusedWithTimes) {
  constexpr std::string_view text = "time,a\n1,5\n2,6\n";
  EXPECT_REFUSED(brief(text, {.rate = Duration{2}}), "--rate is for input without times");
  EXPECT_EQ(brief(text, {.time_column = {"none"}, .columns = {"a"}, .rate = Duration{2}}),
            "0+0.5: a 5 6");
}

}  // namespace
}  // namespace crowdspin::inputs
