#include "crowdspin/rhythms/nulls.hpp"

#include <gmock/gmock.h>

#include <set>

#include "rhythms/examples.hpp"

namespace crowdspin::rhythms {
namespace {

/// Each sample holds its own time.
Series clocks(std::size_t channels, std::size_t samples) {
  return testing::series_from(channels, samples, [](std::size_t, double t) { return t; });
}

TEST(ChannelShifts, DrawsEveryRotationByWholeCyclesAndKeepsTheTail) {
  const Series data = clocks(3, 43);
  const ChannelShifts shifts(data, {10, 10});
  EXPECT_EQ(shifts.arrangements(), 16);
  std::set<double> offsets;
  std::vector<double> out(43);
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    shifts.shift(1, RandomKey(seed), out);
    offsets.insert(out[0]);
    for (std::size_t t = 0; t < out.size(); ++t) {
      ASSERT_EQ(out[t], t < 40 ? std::fmod(out[0] + t, 40) : t);
    }
  }
  EXPECT_THAT(offsets, ::testing::ElementsAre(0, 10, 20, 30));
}

TEST(ChannelShifts, SharedGapsStayAndEverySampleKeepsItsHour) {
  Series data = clocks(2, 60);
  const auto in_gap = [](std::size_t t) { return t >= 17 && t < 32; };
  for (std::size_t t = 17; t < 32; ++t) data.values(0, t) = data.values(1, t) = missing;
  const ChannelShifts shifts(data, {10, 10});
  std::vector<double> out(60);
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    shifts.shift(0, RandomKey(seed), out);
    std::set<double> seen;
    for (std::size_t t = 0; t < out.size(); ++t) {
      ASSERT_EQ(is_missing(out[t]), in_gap(t));
      if (in_gap(t)) continue;
      ASSERT_EQ(std::fmod(out[t], 10), t % 10);
      seen.insert(out[t]);
    }
    EXPECT_EQ(seen.size(), 45);
  }
}

TEST(ChannelShifts, RotatesEachSegmentByItselfAndNamesTheSeams) {
  Series series = clocks(3, 78);
  series.segment_starts = {33, 73};
  const ChannelShifts shifts(series, {10, 10});
  EXPECT_EQ(shifts.arrangements(), 12 * 12);
  std::set<std::pair<double, double>> offsets;
  std::vector<double> out(78);
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const std::vector<std::size_t> seams = shifts.shift(1, RandomKey(seed), out);
    offsets.emplace(out[0], out[33]);
    std::vector<std::size_t> falls;
    for (std::size_t t = 0; t < out.size(); ++t) {
      double expected = t;
      if (t < 30) expected = std::fmod(out[0] + t, 30);
      if (t >= 33 && t < 73) expected = 33 + std::fmod(out[33] + t - 66, 40);
      ASSERT_EQ(out[t], expected);
      if (t > 0 && out[t] < out[t - 1]) falls.push_back(t);
    }
    ASSERT_EQ(seams, falls);
  }
  EXPECT_EQ(offsets.size(), 12);
}

TEST(ChannelShifts, ExchangesWholeTrials) {
  Series series = clocks(2, 80);
  series.segment_starts = {10, 20, 30, 40, 50, 60, 70};
  const ChannelShifts shifts(series, {});
  EXPECT_EQ(shifts.arrangements(), 8);
  std::set<double> firsts;
  std::vector<double> out(80);
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    EXPECT_TRUE(shifts.shift(0, RandomKey(seed), out).empty());
    firsts.insert(out[0]);
    for (std::size_t t = 0; t < out.size(); ++t) ASSERT_EQ(out[t], std::fmod(out[0] + t, 80));
  }
  EXPECT_THAT(firsts, ::testing::ElementsAre(0, 10, 20, 30, 40, 50, 60, 70));
}

TEST(ChannelShifts, ASteadyPartStaysWhileTheRestMoves) {
  const Series series = testing::series_from(2, 2530, [](std::size_t, std::size_t t) {
    return testing::sine(t, 25.3) + (t == 1000 ? 1 : 0);
  });
  const ChannelShifts shifts(series, {}, {25.3});
  std::vector<double> out(2530);
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const std::vector<std::size_t> seams = shifts.shift(0, RandomKey(seed), out);
    const std::size_t spike = (1000 + (seams.empty() ? 0 : seams[0])) % 2530;
    for (std::size_t t = 0; t < out.size(); ++t) {
      // The spike gives each of 12 harmonics 2 / 2530, which is taken out and put back.
      ASSERT_NEAR(out[t], testing::sine(t, 25.3) + (t == spike ? 1 : 0), 2 * 12 * 2.0 / 2530);
    }
  }
}

TEST(CycleExchange, MovesWholeCyclesAmongThoseAsBusy) {
  const auto is_busy = [](std::size_t t) { return t / 10 % 2 == 0; };
  Matrix<double> data(2, 83);
  std::vector<information::Symbols> times{{std::vector<std::uint8_t>(83), 83}};
  for (std::size_t t = 0; t < 83; ++t) {
    data(0, t) = data(1, t) = is_busy(t) ? 9 : 1;
    times[0].values[t] = t;
  }
  const CycleExchange exchange(data, {10, 10});
  EXPECT_EQ(exchange.arrangements(), 24 * 24);
  std::set<int> first_days;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const auto moved = exchange.exchange(times, RandomKey(seed))[0].values;
    first_days.insert(moved[0]);
    EXPECT_THAT(moved, ::testing::WhenSorted(times[0].values));
    for (std::size_t t = 0; t < 83; ++t) {
      ASSERT_EQ(moved[t] % 10, t % 10);
      ASSERT_EQ(is_busy(moved[t]), is_busy(t));
    }
  }
  EXPECT_THAT(first_days, ::testing::ElementsAre(0, 20, 40, 60));
}

}  // namespace
}  // namespace crowdspin::rhythms
