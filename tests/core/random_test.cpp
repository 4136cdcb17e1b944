#include "crowdspin/core/random.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <set>

#include "crowdspin/core/statistics.hpp"

namespace crowdspin {

TEST(Philox, MatchesThePublishedVectors) {
  EXPECT_EQ(philox({0, 0, 0, 0}, 0), (PhiloxBlock{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(philox({~0U, ~0U, ~0U, ~0U}, ~0ULL),
            (PhiloxBlock{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822),
            (PhiloxBlock{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(RandomKey, NeighbouringSeedsPurposesAndTasksShareNoNumbers) {
  std::set<std::uint64_t> seen;
  std::size_t drawn = 0;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    for (const char* purpose : {"first", "second"}) {
      for (std::uint64_t task = 0; task < 8; ++task) {
        Random random(RandomKey(seed).child(purpose).child(task));
        for (int i = 0; i < 100; ++i, ++drawn) seen.insert(random());
      }
    }
  }
  EXPECT_EQ(seen.size(), drawn);
}

TEST(Random, DistributionsHaveTheirMoments) {
  constexpr std::size_t draws = 100'000;
  Random random;
  const auto expect_moments = [&](const auto& draw, double expected_mean,
                                  double expected_variance) {
    std::vector<double> values(draws);
    for (double& value : values) value = static_cast<double>(draw());
    // Five standard errors; each of these has a kurtosis below 6, so var(s^2) < 5 sigma^4 / n.
    EXPECT_NEAR(mean(values), expected_mean, 5 * std::sqrt(expected_variance / draws));
    EXPECT_NEAR(variance(values), expected_variance, 5 * expected_variance * std::sqrt(5. / draws));
  };
  expect_moments([&] { return random.uniform(); }, 0.5, 1. / 12);
  expect_moments([&] { return random.below(6); }, 2.5, 35. / 12);
  expect_moments([&] { return random.normal(); }, 0, 1);
  expect_moments([&] { return random.poisson(0.5); }, 0.5, 0.5);
  expect_moments([&] { return random.poisson(400); }, 400, 400);
}

TEST(Random, ShufflesAndChoicesAreUniform) {
  constexpr double trials = 12'000;
  Random random;
  std::map<std::vector<std::size_t>, int> counts;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<std::size_t> order{0, 1, 2};
    random.shuffle(order);
    ++counts[order];
    ++counts[random.choose(2, 3)];
  }
  EXPECT_EQ(counts.size(), 12U);
  for (const auto& entry : counts) {
    EXPECT_NEAR(entry.second, trials / 6, 5 * std::sqrt(trials * 5 / 36));
  }
}

}  // namespace crowdspin
