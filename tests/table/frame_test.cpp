#include "crowdspin/table/frame.hpp"

#include <cmath>

#include "crowdspin/table/time_column.hpp"
#include "support/checks.hpp"

namespace crowdspin::table {
namespace {

TEST(Frame, IsReadAsItsFileWouldBeWithoutAGuess) {
  const std::vector<std::int64_t> times{one_day, Frame::no_time, one_day + 1};
  const std::vector<std::int64_t> codes{1, -1, 0};
  const std::vector<double> numbers{1.234, NAN, INFINITY};
  Frames frames;
  Frame& frame = frames["<input>"];
  frame.names = {"when", "1", "x"};
  frame.add(Frame::Dates{times, true});
  frame.add(Frame::Texts{codes, {"NA", " #a, b "}});
  frame.add(numbers);
  EXPECT_REFUSED(frame.add(Frame::Numbers()), "differ in length");

  Reader reader("<input>", {.decimal = ',', .frames = &frames});
  EXPECT_EQ(reader.layout().kinds, (std::vector{Kind::date, Kind::text, Kind::number}));
  TimeColumn clock(reader, 0, std::nullopt, std::nullopt);
  ASSERT_TRUE(reader.next());
  EXPECT_EQ(clock.read(), one_day);
  EXPECT_EQ(reader.cell(1), "#a, b");
  EXPECT_EQ(reader.number(2), 1.234);
  ASSERT_TRUE(reader.next());
  EXPECT_TRUE(!clock.read() && reader.lacks_name(1) && std::isnan(reader.number(2)));
  ASSERT_TRUE(reader.next());
  EXPECT_EQ(clock.read(), one_day + 1);
  EXPECT_TRUE(clock.has_zone());
  EXPECT_FALSE(reader.lacks_name(1));
  EXPECT_REFUSED(reader.number(2), "<input>, line 3, column 3 ('x'): 'inf' is not a finite");
  EXPECT_FALSE(reader.next());
}

}  // namespace
}  // namespace crowdspin::table
