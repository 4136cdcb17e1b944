#include "crowdspin/tasks/results.hpp"

#include "support/checks.hpp"

namespace crowdspin::tasks {
namespace {

using Numbers = std::vector<double>;

void put(Results& results, const char* path, const char* axes, const Array& values,
         std::string_view unit = "1") {
  results.put({path, axes, std::string(unit), Drift::rounding, ""}, values);
}

TEST(Results, GiveEachGroupTheCoordinatesOfItsAxes) {
  Results results;
  put(results, "/names", "names", std::vector<std::string>{"a", "b"}, "text");
  put(results, "/fit/lag", "lag", std::vector<std::size_t>{5});
  put(results, "/fit/h", "lag run channel end", {Numbers(12), {1, 3, 2, 2}});
  results.add_coordinates(
      {{"channel", Axis::Kind::values, "/names"}, {"end", Axis::Kind::names, "", {"low", "high"}}});
  EXPECT_EQ(results.numbers("/fit/lag"), Numbers{5});
  EXPECT_EQ(results.numbers("/fit/run"), (Numbers{0, 1, 2}));
  EXPECT_EQ(results.texts("/fit/channel"), results.texts("/names"));
  EXPECT_EQ(results.texts("/fit/end").back(), "high");
  EXPECT_REFUSED(results.at("/fit/lags"), "Did you mean '/fit/lag'?");

  put(results, "/fit/other", "run", Numbers(4));
  EXPECT_THROW(results.add_coordinates({}), std::logic_error);
}

TEST(Results, TimesAreWholeWhereTheyAreDates) {
  const auto times = [](double start, double step, std::string_view unit) {
    Results results;
    put(results, "/series/start", "", start, unit);
    put(results, "/series/step", "", step, unit == "samples" ? unit : "s");
    put(results, "/stride", "", 2);
    put(results, "/x", "time", Numbers(2));
    results.add_coordinates({{"time", Axis::Kind::times, "/stride"}});
    return results.numbers("/time");
  };
  EXPECT_EQ(times(0, 1, "samples"), (Numbers{0, 2}));
  EXPECT_EQ(times(-0.5, 0.25, "s"), (Numbers{-0.5, 0}));
  EXPECT_EQ(times(1e9, 60, date_unit), (Numbers{1e9, 1e9 + 120}));
  EXPECT_EQ(times(1e9, 0.004, date_unit), (Numbers{1e15, 1e15 + 8000}));
}

}  // namespace
}  // namespace crowdspin::tasks
