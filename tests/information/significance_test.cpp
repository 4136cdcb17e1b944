#include "crowdspin/information/significance.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "crowdspin/core/p_value.hpp"
#include "crowdspin/information/rotations.hpp"

namespace crowdspin::information {
namespace {

constexpr std::size_t samples = 1200;
constexpr std::size_t longest_lag = samples / 40;

/// The p-value of the largest of 30 neighbouring values on a circle of independent ones, as if
/// they were one pair's scores at 30 lags.
double p_value_on_a_circle(Random& random, double signal) {
  std::vector<double> circle(samples);
  for (double& score : circle) score = random.normal();
  circle[7] += signal;
  const auto largest_from = [&](std::size_t first) {
    double largest = -INFINITY;
    for (std::size_t lag = 0; lag < longest_lag; ++lag) {
      largest = std::max(largest, circle[(first + lag) % samples]);
    }
    return largest;
  };
  const Rotations rotations{samples, longest_lag};
  MaximumNull null{std::vector<double>(200)};
  for (double& score : null.largest_scores) {
    score = largest_from(rotations.draw(RandomKey(random())));
  }
  null.allow_for_undrawn(rotations.undrawn_share());
  return null.p_value(largest_from(0));
}

// Only 40 stretches of the circle are independent, so the data top all drawn ones 1 time in 40.
TEST(Significance, UndrawnRotationsKeepTheLevel) {
  constexpr int trials = 10'000;
  Random random;
  std::vector<double> p_values(trials);
  for (double& p : p_values) p = p_value_on_a_circle(random, 0);
  for (const double level : {0.05, 0.01}) {
    const double rate = 1.0 * std::ranges::count_if(p_values, [=](double p) { return p <= level; });
    EXPECT_LT(rate / trials, level + 3 * std::sqrt(level / trials));
  }
}

TEST(Significance, AStrongFlowStillGetsTheLeastP) {
  Random random;
  EXPECT_EQ(p_value_on_a_circle(random, 12), 1.0 / 201);
}

}  // namespace
}  // namespace crowdspin::information
