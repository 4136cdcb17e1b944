#include "crowdspin/core/text.hpp"

#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/series.hpp"
#include "support/checks.hpp"

namespace crowdspin {

TEST(Text, NumbersAreWholeAndFinite) {
  EXPECT_EQ(parse_number("1e3"), 1000);
  EXPECT_EQ(parse_number("+2.5"), 2.5);
  for (const char* text : {"", "nan", "inf", "1e999", "1,5", "3x", "+-1"}) {
    EXPECT_FALSE(parse_number(text)) << text;
  }
}

TEST(Text, SuggestsOnlyWhatIsNear) {
  const std::vector<std::string> names{"temperatures", "steps", "replicas"};
  EXPECT_EQ(nearest("Tempratures", names), "temperatures");
  EXPECT_EQ(nearest("rep", names), "replicas");
  EXPECT_FALSE(nearest("network", names));
}

TEST(Text, MessagesStayOnOneShortLine) {
  EXPECT_EQ(quote("a\x1b[2J\n"), "'a\\x1b[2J\\x0a'");
  EXPECT_LT(quote(std::string(5000, 'x')).size(), 100U);
  EXPECT_EQ(list_names(std::vector<std::string>{"a", "b", "c"}, 2), "a, b and 1 more");
  EXPECT_EQ(count_of(1'005'451, "tie"), "1,005,451 ties");
  EXPECT_EQ(describe_bytes(1.5e9), "1.5 GB");
}

TEST(Grid, IncludesBothEndsAsTyped) {
  EXPECT_EQ(parse_grid("0.1:0.3:0.1, 7"), (std::vector{0.1, 0.2, 0.3, 7.}));
  EXPECT_EQ(parse_grid("0.3:-0.1:-0.1"), (std::vector{0.3, 0.2, 0.1, 0., -0.1}));
  EXPECT_EQ(parse_grid("0.01:1:0.01").size(), 100U);
  EXPECT_EQ(geometric_grid(10, 180, std::pow(10, 0.01)).size(), 126U);
}

TEST(Grid, RefusesWhatCannotBeMeant) {
  EXPECT_REFUSED(parse_grid("0:1e12:1e-6"), "limit");
  EXPECT_REFUSED(parse_grid("0:1:0"), "never reaches");
  EXPECT_REFUSED(parse_grid("1:0:0.1"), "never reaches");
  EXPECT_REFUSED(parse_grid("1:5"), "first:last:step");
  EXPECT_REFUSED(parse_grid("1,,2"), "not a number");
  EXPECT_REFUSED(parse_duration_grid("1min:10:1"), "unit");
}

TEST(Duration, ReadsAndDescribesUnits) {
  EXPECT_EQ(parse_duration("1.5 H"), (Duration{5400, true}));
  EXPECT_EQ(parse_duration("1e2"), (Duration{100, false}));
  EXPECT_EQ(parse_duration_grid("30min:1h:15min").size(), 3U);
  for (const char* text : {"", "min", "-1s", "5 parsecs", "1:30:00"}) {
    EXPECT_REFUSED(parse_duration(text), "not a duration");
  }
  EXPECT_EQ(describe_seconds(0.25), "250 ms");
  EXPECT_EQ(describe_seconds(5400), "90 min");
  EXPECT_EQ(describe_seconds(3600), "1 h");
  EXPECT_EQ(describe_seconds(17 * 86400), "17 d");
}

TEST(Duration, ReadsAndDescribesWeeksAndYears) {
  constexpr double day = 86400;
  for (const char* text : {"2y", "2yr", "2 Years"}) {
    EXPECT_EQ(parse_duration(text), (Duration{730.5 * day, true}));
  }
  EXPECT_EQ(describe_seconds(7 * day), "1 week");
  EXPECT_EQ(describe_seconds(100 * day), "14.3 weeks");
  EXPECT_EQ(describe_seconds(365 * day), "1 year");
  EXPECT_EQ(describe_seconds(730.5 * day), "2 years");
}

TEST(Duration, IsThePeriodOfAFrequency) {
  EXPECT_EQ(parse_duration("0.5hz"), (Duration{2, true}));
  EXPECT_EQ(parse_duration("1 kHz"), (Duration{1e-3, true}));
  EXPECT_EQ(parse_duration_grid("2Hz:6Hz:2Hz,1s"),
            (std::vector<Duration>{{0.5, true}, {0.25, true}, {1.0 / 6, true}, {1, true}}));
  EXPECT_REFUSED(parse_duration("0Hz"), "above 0 Hz");
  EXPECT_REFUSED(parse_duration("5mHz"), "not a duration");
  EXPECT_REFUSED(parse_duration_grid("2Hz:6Hz:1s"), "all three parts in Hz");
  EXPECT_REFUSED(parse_grid("2Hz:6Hz:2Hz"), "not a number");
  Series series;
  series.has_clock = true;
  EXPECT_EQ(series.describe_length(49), "49 s");
  series.step = 0.002;
  EXPECT_EQ(series.describe_length(49), "98 ms");
}

TEST(Duration, NeedsAClockToBecomeSamples) {
  Series series;
  EXPECT_EQ(series.to_samples({12, false}, "--lags"), 12);
  EXPECT_REFUSED(series.to_samples({600, true}, "--lags"), "--lags");
  series.has_clock = true;
  series.step = 300;
  EXPECT_EQ(series.to_samples({600, true}, "--lags"), 2);
}

}  // namespace crowdspin
