#include "crowdspin/inputs/series.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "crowdspin/store/writer.hpp"
#include "inputs/series_text.hpp"
#include "support/checks.hpp"
#include "support/text_file.hpp"

namespace crowdspin::inputs {
namespace {

TEST(WideTable, RefusesAColumnOfTotalsUnlessChannelsAreChosen) {
  constexpr std::string_view text = "a,b,Total\n1,4,5\n2,,2\n3,6,9\n";
  EXPECT_REFUSED(brief(text), "'Total' is the sum of the other channels");
  SeriesRequest request;
  request.columns = {"a", "Total"};
  EXPECT_EQ(brief(text, request), "a 1 2 3; Total 5 2 9");
  EXPECT_EQ(brief("a,b,Total\n1,4,5\n2,5,8\n"), "a 1 2; b 4 5; Total 5 8");
}

TEST(WideTable, FindsItsTimes) {
  for (const std::string_view text : {
           "time,a,b\n1970-01-01 00:01,1,4\n1970-01-01 00:02,2,5\n1970-01-01 00:03,3,6\n",
           "a,b,when\n3,6,1970-01-01T00:03Z\n1,4,1970-01-01T01:01+01:00\n2,5,1970-01-01T00:02Z\n",
           "Datum;Uhrzeit;a;b\n01.01.1970;00:01;1;4\n01.01.1970;00:02;2;5\n01.01.1970;00:03;3;6\n",
           ",t,a,b\n0,60,1,4\n1,120,2,5\n2,180,3,6\n",
           "\"\",\"Minute\",\"a\",\"b\"\n\"1\",1,1.0,4\n\"2\",2,2.0,5\n\"3\",3,3e0,6\n",
           "Station,Foo,Bar\nUnit,cars,cars\ntime,a,b\n60,1,4\n120,2,5\n180,3,6\n",
           "#x,y,z\ntime,a,b\n60,1,4\n120,2,5\n180,3,6\n",
           "X,time,a,b\n1,60,1,4\n2,120,2,5\n3,180,3,6\n",
           ",Unnamed: 0,t,a,b\n0,0,60,1,4\n1,1,120,2,5\n2,2,180,3,6\n",
           ",a,b\n60,1,4\n120,2,5\n180,3,6\n",
           "a,note,b,TIME\n1,x,4,00:01\n2,y,5,00:02\n3,,6,00:03\nNA,,15,\n",
       }) {
    EXPECT_EQ(brief(text), "60+60: a 1 2 3; b 4 5 6") << text;
  }
  EXPECT_EQ(brief("1305709560,8\n1305709500,7\n1305709680,9\n"), "1305709500+60: 1 7 8 nan 9");
  EXPECT_EQ(brief("hour,time\n9,0\n9,60\n"), "0+60: hour 9 9");
}

TEST(WideTable, WithoutTimesLosesNoColumn) {
  EXPECT_EQ(brief("0,1\n1,1\n"), "1 0 1; 2 1 1");
  EXPECT_EQ(brief("-1 1\n0 1\n1 -1\n"), "1 -1 0 1; 2 1 1 -1");
  EXPECT_EQ(brief("a,T\n1,20\n2,18\n3,25\n4,18\n"), "a 1 2 3 4; T 20 18 25 18");
  EXPECT_EQ(brief(",a,a\n0,1,2\n1,3,4\n"), "a 1 3; a (2) 2 4");
  EXPECT_EQ(brief("0,1,2\n0,0,1\n1,1,0\n"), "0 0 1; 1 0 1; 2 1 0");
  EXPECT_REFUSED(brief("0,1,2\n12,0,1\n7,1,0\n"), "--header");
}

TEST(WideTable, GapsAndEmptyCellsShiftNothing) {
  EXPECT_EQ(brief("0 5\n1 6\n3 7\n4 8\n"), "0+1: 1 5 6 nan 7 8");
  EXPECT_EQ(brief("t,a,b\n0,,1\n2,NA,2\n6,3,null\n"), "0+2: a nan nan nan 3; b 1 2 nan nan");
  EXPECT_EQ(brief(",a\n0,5\n1,6\n3,7\n"), "a 5 6 nan 7");
  EXPECT_EQ(brief("a\n1\n\"\"\n3\n"), "a 1 nan 3");
  EXPECT_EQ(brief("a,b\n1,\n,\n3,4\n"), "a 1 nan 3; b nan nan 4");
  EXPECT_EQ(brief("a,b\n1,2\n,\n\n3,4\n"), "a 1 3; b 2 4");
  EXPECT_REFUSED(brief("a\n1\n\n3\n"), "line 4: the empty line");
}

TEST(WideTable, AcceptsJitterRoundingAndMonths) {
  EXPECT_EQ(brief("t,a\n0,1\n61,2\n119,3\n240,4\n301,5\n"), "0+60: a 1 2 3 nan 4 5");
  std::string frames = "t,a\n";
  std::string months = "date,a\n";
  for (int i = 0; i < 600; ++i) {
    frames += fmt::format("{:.3f},1\n", i / 30.0);
    months += fmt::format("{}-{:02}-01,1\n", 1950 + i / 12, 1 + i % 12);
  }
  EXPECT_NEAR(series_in({frames}).series.step, 1 / 30.0, 1e-6);
  EXPECT_EQ(series_in({frames}).series.samples(), 600U);
  EXPECT_EQ(series_in({months}).series.samples(), 600U);
}

TEST(WideTable, FaultsAreNamed) {
  EXPECT_REFUSED(brief("t,a\n2011-10-30 02:00,1\n2011-10-30 02:30,1\n2011-10-30 02:00,1\n"),
                 "line 4: the time 2011-10-30 02:00:00 is repeated from line 2");
  EXPECT_REFUSED(brief("t,city,n\n0,x,1\n0,y,2\n"), "There is text in column 2 ('city')");
  EXPECT_REFUSED(brief("t,a\n0,1\n60,1\n120,1\n145,1\n180,1\n240,1\n"),
                 "line 5: the times are uneven");
  EXPECT_REFUSED(brief("t,a\n0,1\n10,1\n20,1\n25,1\n30,1\n40,1\n"), "line 5: the times are uneven");
  EXPECT_REFUSED(brief("t,a,b\n0,1,12%\n1,2,3 %\n"), "line 2, column 3");
  EXPECT_REFUSED(brief("t,a\n0,1\n1,two\n2,3\n"), "line 3, column 2");
  EXPECT_REFUSED(brief("t,a,b\n0,1,-\n1,1,-\n2,1,5\n"), "line 4, column 3");
  EXPECT_REFUSED(brief("t,Madrid\n0,1\n", {.columns = {"Madird"}}), "Did you mean 'Madrid'");
  EXPECT_REFUSED(brief("t,a\n0,1\n1305709500,1\n1305709501,1\n"), "line 2");
  EXPECT_REFUSED(brief("t,a\n0,1\n", {.bin_mean = true}), "--bin-mean does not apply");
}

TEST(WideTable, ChoosesChannelsAndSpan) {
  const std::string_view text = "t,a,b,c\n0,1,5,3\n1,2,6,3\n2,3,7,3\n3,4,8,3\n4,5,9,3\n";
  EXPECT_EQ(brief(text, {.columns = {"C", "2"}, .from = "1", .to = "2"}), "1+1: c 3 3; a 2 3");
  EXPECT_EQ(brief(text, {.columns = {"3:4"}, .top = 1, .to = "1s"}), "0+1: b 5 6");
  EXPECT_EQ(brief(text, {.columns = {"a"}, .bin_width = lasting(2)}), "0+2: a 3 7");
  EXPECT_EQ(brief(text, {.columns = {"a"}, .bin_width = lasting(2), .bin_mean = true}),
            "0+2: a 1.5 3.5 5");
  EXPECT_REFUSED(brief(text, {.bin_width = lasting(1.5)}), "multiple of the step");
  EXPECT_REFUSED(brief(text, {.from = "9"}), "leave nothing");
  EXPECT_EQ(brief("a\n1\n2\n3\n4\n", {.bin_width = Duration{2}}), "a 3 7");
  EXPECT_EQ(brief("t,a\n0,1\n1,1\n2,1\n4,1\n5,1\n", {.bin_width = lasting(2)}), "0+2: a 2 nan 2");
  EXPECT_EQ(brief("d,a\n1970-01-01 12:00,1\n1970-01-02 00:00,2\n", {.to = "1970-01-01"}),
            "43200+1: a 1");
}

TEST(WideTable, TransposedAndDigits) {
  const testing::TextFile names("left aPFC\r\nb, c");
  EXPECT_EQ(brief("1\t-1\t1\n1\t1\t-1\n", {.transpose = true, .names = names.path()}),
            "left aPFC 1 -1 1; b, c 1 1 -1");
  EXPECT_REFUSED(brief("1\t-1\t1\n1\t1\t-1\n", {.names = names.path()}), "--transpose");
  EXPECT_EQ(brief("time,0,5,15\na,1,2,3\nb,4,5,6\n", {.transpose = true}),
            "0+5: a 1 2 nan 3; b 4 5 nan 6");
  EXPECT_EQ(brief("city,1970-01-01,1970-01-02\na,1,2\nb,4,5\n", {.transpose = true}),
            "0+86400: a 1 2; b 4 5");
  EXPECT_EQ(brief("011\n100\n"), "1 0 1; 2 1 0; 3 1 0");
  EXPECT_EQ(brief("10\n11\n"), "1 10 11");
  EXPECT_EQ(brief("10\n11\n", {.expects_spins = true}), "1 1 1; 2 0 1");
  EXPECT_REFUSED(brief("011\n10\n"), "leading zeros");
}

TEST(WideTable, SegmentsMayRestartTheirTimes) {
  const SeriesInput timed =
      series_in({"trial,t,a\nB,0,4\nA,0,1\nA,2,3\nB,1,5\n"}, {.segment_column = "trial"});
  EXPECT_EQ(in_short(timed), "0+1: a 1 nan 3 4 5");
  EXPECT_THAT(timed.series.segment_starts, ::testing::ElementsAre(3));
  const SeriesInput runs = series_in({"1,0,1\n1,1,1\n2,0,0\n1,1,0\n"}, {.segment_column = "1"});
  EXPECT_EQ(in_short(runs), "1 0 1 0 1; 2 1 1 0 0");
  EXPECT_THAT(runs.series.segment_starts, ::testing::ElementsAre(2, 3));
}

TEST(LongTable, AbsentRowsAreMissing) {
  const std::string_view text = "t,city,n\n1,x10,5\n0,x2,1\n2,x2,3\n0,x10,4\n2,NA,9\n1,x2,2\n";
  EXPECT_EQ(brief(text, {.channel_column = {"city"}}), "0+1: x2 1 2 3; x10 4 5 nan");
  EXPECT_EQ(brief(text, {.channel_column = {"2"}, .absent_as_zero = true, .top = 1}),
            "0+1: x10 4 5 0");
  const testing::TextFile map("Channel,note,ID\nall,,x2\nall,,x10\n");
  EXPECT_EQ(brief(text, {.channel_column = {"2"}, .channel_map = map.path()}), "0+1: all 5 7 nan");
  EXPECT_EQ(brief("t,c,kg\n0,a,1\n0,b,2\n1,a,3\n1,b,4\n", {.channel_column = {"c"}}),
            "0+1: a 1 3; b 2 4");
  const std::string_view repeats = "t,city,n\n0,a,1\n0,a,2\n7,a,4\n12,a,8\n";
  EXPECT_REFUSED(brief(repeats, {.channel_column = {"city"}}), "line 3: the time 0 s is repeated");
  EXPECT_EQ(brief(repeats, {.channel_column = {"city"}, .bin_width = lasting(10)}), "0+10: a 7 8");
  EXPECT_EQ(in_short(series_in({"t,c,n\n1,a,2\n", "t,c,n\n0,a,1\n"}, {.channel_column = {"c"}})),
            "0+1: a 1 2");
}

TEST(LongTable, IsToldFromAnEventLogWithNumbers) {
  std::string by_channel = "t,c,tweets\n";
  std::string sparse = by_channel;
  for (int i = 0; i < 3000; ++i) {
    by_channel += fmt::format("{},{},7\n", 60 * (i % 1500), i / 1500);
    sparse += fmt::format("{},a,7\n", 60 * i * i);
  }
  EXPECT_EQ(series_in({by_channel}, {.channel_column = {"c"}}).series.values(1, 9), 7);
  EXPECT_REFUSED(brief(sparse, {.channel_column = {"c"}}), "--value-column");
  EXPECT_EQ(brief("age,t,c\n5,0,a\n7,60,b\n9,60,a\n", {.channel_column = {"c"}}),
            "0+60: a 1 1; b 0 1");
}

TEST(EventLog, CountsInBins) {
  const std::string_view log =
      "id,t,tag\n901,190,#b\n902,61,#a\n903,119.9,#a\n904,70,#b\n905,75,\n906,62,#a\n";
  EXPECT_EQ(brief(log, {.channel_column = {"tag"}}), "60+60: #a 3 0 0; #b 1 0 1");
  EXPECT_EQ(brief(log, {.channel_column = {"tag"}, .top = 1}), "60+60: #a 3 0 0");
  EXPECT_EQ(brief(log, {.channel_column = {"tag"}, .columns = {"#B"}, .from = "70", .to = "130"}),
            "70+60: #b 1 0");
  EXPECT_EQ(brief("t,c\n-1,a\n0,a\n", {.channel_column = {"c"}}), "-60+60: a 1 1");
  EXPECT_EQ(in_short(series_in({"t\n5\n6\n", "t\n70\n"}, {.value_column = "none"})),
            "0+60: a 2 0; b 0 1");
}

TEST(EventLog, SpellingsOfOneNameAreOneChannel) {
  EXPECT_EQ(brief("t,c\n1,#SOL\n2,#x\n3,#Sol\n", {.channel_column = {"c"}, .top = 1}),
            "0+60: #Sol 2");
  EXPECT_EQ(brief("t,c\n1,MÁLAGA\n2,Ma\u0301laga\n3,málaga\n4,Málaga\n5,#15M\n6,#15m\n7,a\n8,A\n9,@"
                  "_x\n9,@x\n",
                  {.channel_column = {"c"}}),
            "0+60: #15M 2; @_x 1; @x 1; A 1; Málaga 4; a 1");
}

TEST(EventLog, MergedSpellingsAreNoted) {
  EXPECT_EQ(brief("t,c\n1,Madrid.\n2,Madrid\n", {.channel_column = {"c"}}), "0+60: Madrid 2");
  EXPECT_EQ(brief("t,c\n1,#tag…\n2,#tag...\n3,#tag...\n", {.channel_column = {"c"}}),
            "0+60: #tag... 3");
  const std::string_view text = "t,c,n\n0,ŁÓDŹ,1\n1,Łódź,2\n0,Köln,3\n1,Köln,4\n2,7,5\n3,7.0,6\n";
  for (const SeriesRequest& request :
       {SeriesRequest{.channel_column = {"c"}},
        {.channel_column = {"c"}, .value_column = "none"},
        {.channel_column = {"c"}, .value_column = "none", .columns = {"łódź"}}}) {
    EXPECT_THAT(series_in({text}, request).notes,
                ::testing::ElementsAre(::testing::EndsWith("read ŁÓDŹ as Łódź.")));
  }
  EXPECT_THAT(series_in({"t,c\n0,Köln\n"}, {.channel_column = {"c"}}).notes, ::testing::IsEmpty());
}

TEST(EventLog, TheTopIsExactAmongMoreNamesThanAreHeld) {
  // `early` is forgotten once, with a first event that still counts; `A0` ties with the crowd.
  std::string log = "t,c\n0,early\n0,A0\n";
  for (int name = 0; name < 260'000; ++name) log += fmt::format("60,u{}\n", name);
  log += "120,late\n120,early\n120,late\n120,early\n";
  EXPECT_EQ(brief(log, {.channel_column = {"c"}, .top = 1}), "0+60: early 1 0 2");
  EXPECT_EQ(brief(log, {.channel_column = {"c"}, .top = 3}),
            "0+60: A0 1 0 0; early 1 0 2; late 0 0 2");
}

TEST(EventLog, AContactCountsOnceInEachChannel) {
  const testing::TextFile map("id\tdept\n1\tA\n2\tA\n3.0\tB\n");
  const SeriesInput input = series_in({"0 1 2\n20 1 3\n40 3 9\n60 9 8\n"},
                                      {.channel_column = {"2", "3"}, .channel_map = map.path()});
  EXPECT_EQ(in_short(input), "0+60: A 2 0; B 2 0");
  EXPECT_EQ(brief("0 1 2\n20 1 3\n40 2 1\n60 3 3\n",
                  {.channel_column = {"2", "3"}, .top = 1, .channel_map = map.path()}),
            "0+60: A 3 0");
  EXPECT_THAT(input.left_out, ::testing::Contains(::testing::EndsWith("no channel: 9 and 8")));
}

TEST(EventLog, AStrayDateIsRefusedWithItsLine) {
  const std::string_view log = "t,c\n2011-05-18 09:05,a\n1970-01-01 00:00,a\n2011-05-18 09:06,b\n";
  EXPECT_REFUSED(brief(log, {.channel_column = {"c"}, .bin_width = lasting(1)}), "line 3");
  EXPECT_REFUSED(brief(log, {.channel_column = {"c"}}), "line 3");
  EXPECT_REFUSED(brief(log, {.channel_column = {"c"}, .bin_width = lasting(86400)}), "line 3");
  EXPECT_EQ(brief(log, {.channel_column = {"c"}, .from = "2011-05-18T09:05"}),
            "1305709500+60: a 1 0; b 0 1");
}

TEST(Files, AreCutToTheirCommonSpan) {
  const std::string_view first = "t,value,more\n0,1,9\n10,2,9\n20,3,9\n30,4,9\n";
  EXPECT_EQ(in_short(series_in({first, "id,t,Value\n7,10,5\n7,30,6\n7,40,7\n"})),
            "10+10: a 2 3 4; b 5 nan 6");
  EXPECT_EQ(in_short(series_in({"x\n1\n2\n", "y\n3\n4\n5\n"})), "x 1 2; y 3 4");
  EXPECT_REFUSED(series_in({first, "t,v\n50,1\n60,1\n"}), "share no time");
  EXPECT_REFUSED(series_in({first, "t,v\n5,1\n15,1\n"}), "--bin-width");
  EXPECT_REFUSED(series_in({first, "v\n5\n15\n"}), "another kind of time");
  EXPECT_REFUSED(series_in({first, "t,v\n0,1\n20,2\n"}), "has a step of 20 s");
  EXPECT_EQ(in_short(series_in({first, "t,v\n0,1\n20,2\n"}, {.bin_width = lasting(20)})),
            "0+20: value 3 7; v 1 2");
}

TEST(StoredSeries, KeepsNamesAndTimes) {
  const testing::TextFile folder("");
  const std::string path = folder.path() + ".h5";
  tasks::Results results;
  const auto put = [&](const char* name, const char* axes, const tasks::Array& values) {
    results.put({name, axes, "1", tasks::Drift::input, ""}, values);
  };
  put("/series/channel", "channel", std::vector<std::string>{"a", "b"});
  put("/series/values", "channel time", {std::vector<double>{1, 2, 3, 4}, {2, 2}});
  put("/series/start", "", 60.0);
  put("/series/step", "", 30.0);
  put("/surrogates/values", "surrogate channel time",
      {std::vector<float>{0, 0, 0, 0, 2, 1, 4, 3}, {2, 2, 2}});
  results.add_coordinates({});
  store::write_results(path, results);
  EXPECT_EQ(in_short(read_series({{path + ":/series"}})), "60+30: a 1 2; b 3 4");
  EXPECT_EQ(in_short(read_series({{path + ":/surrogates/values@2"}})), "60+30: a 2 1; b 4 3");
  EXPECT_REFUSED(read_series({{path + ":/surrogates/values"}}), "values@1");
  EXPECT_REFUSED(read_series({{path + ":/series/channel"}}), "not a series");
  EXPECT_REFUSED(read_series({{path}}), "FILE.h5:/series/values");
}

TEST(SeriesSummary, SaysWhatWasUnderstood) {
  EXPECT_THAT(
      describe(series_in({"# Synthetic\ntime,a,note\n2011-05-18 09:05,1,x\n2011-05-18 "
                          "09:10,2,y\n2011-05-18 09:20,3,z\n"})),
      ::testing::ElementsAre(
          "Read synthetic data: a wide table with a header and times in column 1 ('time'), read as "
          "dates.",
          "1 channel: a.",
          "4 samples with a step of 5 min, from 2011-05-18 09:05:00 to 2011-05-18 09:20:00.",
          "1 missing value, from empty cells or gaps in time: a (1).",
          "Left out: column 3 ('note'), without numbers."));
}

}  // namespace
}  // namespace crowdspin::inputs
