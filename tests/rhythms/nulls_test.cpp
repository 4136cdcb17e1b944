#include "crowdspin/rhythms/nulls.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <set>

namespace crowdspin::rhythms {
namespace {

/// Each sample holds its own time.
Matrix<double> clocks(std::size_t channels, std::size_t samples) {
  Matrix<double> data(channels, samples);
  for (std::size_t c = 0; c < channels; ++c) std::iota(data.row(c).begin(), data.row(c).end(), 0);
  return data;
}

TEST(ChannelShifts, DrawsEveryRotationByWholeCyclesAndKeepsTheTail) {
  const Matrix<double> data = clocks(3, 43);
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
  Matrix<double> data = clocks(2, 60);
  const auto in_gap = [](std::size_t t) { return t >= 17 && t < 32; };
  for (std::size_t t = 17; t < 32; ++t) data(0, t) = data(1, t) = missing;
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
