#include "crowdspin/maxent/controls.hpp"

#include <gmock/gmock.h>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/maxent/heat_capacity.hpp"
#include "crowdspin/maxent/landscape.hpp"
#include "maxent/plain.hpp"

namespace crowdspin::maxent {
namespace {

std::vector<std::size_t> up_by_sample(const Spins& spins) {
  return each(spins.kept(), [&](std::uint32_t p) { return count_up(spins.patterns().state(p)); });
}

std::vector<std::size_t> up_by_spin(const Spins& spins) {
  std::vector<std::size_t> counts(spins.spins());
  for (const std::uint32_t p : spins.kept())
    for_each_up(spins.patterns().state(p), [&](std::size_t spin) { ++counts[spin]; });
  return counts;
}

double largest_covariance(const Spins& spins) {
  const std::vector<double> m = plain::moments(spins.patterns());
  double largest = 0;
  for (std::size_t i = 0; i < spins.spins(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      largest = std::max(largest, std::abs(m[pair_index(spins.spins(), i, j)] - m[i] * m[j]));
  }
  return largest;
}

TEST(Controls, KeepWhatTheyPromise) {
  Matrix<std::int8_t> with_gap(3, 129, 1);
  with_gap(0, 5) = 0;
  with_gap(1, 128) = with_gap(2, 0) = -1;
  for (const Spins& spins :
       {plain::driven(70, 1024, 1), plain::linked(9, 5000, 0.02, 3, 1), plain::driven(1, 10, 1),
        Spins(with_gap), Spins(Matrix<std::int8_t>(3, 10, 0))}) {
    const Spins traded = traded_spins(spins, RandomKey());
    EXPECT_EQ(up_by_sample(traded), up_by_sample(spins));
    EXPECT_EQ(up_by_spin(traded), up_by_spin(spins));
    EXPECT_EQ(up_by_spin(shifted_spins(spins, RandomKey())), up_by_spin(spins));
  }
}

TEST(Controls, LoseAGlassesCorrelations) {
  Model glass = plain::random_model(16, 1);
  std::fill_n(glass.parameters.begin(), 16, 0);
  const Spins spins = plain::sample(glass, 20'000, 3, 1);
  EXPECT_GT(largest_covariance(spins), 0.3);
  const double noise = 4.5 * std::sqrt(spins.correlation_time() / 20'000);
  EXPECT_LT(largest_covariance(shifted_spins(spins, RandomKey())), noise);
  // Trading spreads the mean covariance over all pairs.
  const double mean_covariance =
      (4 * variance(each(up_by_sample(spins), [](std::size_t up) { return 1.0 * up; })) - 16) /
      (16 * 15);
  EXPECT_LT(largest_covariance(traded_spins(spins, RandomKey())),
            std::abs(mean_covariance) + noise);
}

// Trading single samples would bring the correlation time down to about 1.
TEST(Controls, SlowSpinsStaySlow) {
  const Spins spins = plain::linked(12, 24'480, 0.02, 0, 1);
  EXPECT_GT(traded_spins(spins, RandomKey()).correlation_time(), 0.5 * spins.correlation_time());
}

TEST(Controls, APeakElsewhereExplainsNothing) {
  const HeatCapacity curve{{0.25, 0.5, 0.9, 1, 1.1, 2}, {9, 1, 2, 3, 2, 8}, {}};
  EXPECT_DOUBLE_EQ(Heights::of(curve, 1.05).near_peak, 3);
  EXPECT_DOUBLE_EQ(Heights::of(curve, 3).near_peak, 8);
  EXPECT_TRUE(std::isnan(Heights::of(curve, 1.05).at_fit));
  EXPECT_DOUBLE_EQ(Heights::of(curve, 0.5).at_fit, 3);
  const Comparison cold{{10, 3}, {0, 1}, {12, 1.2}};
  EXPECT_NEAR(drive_share(cold, std::vector{cold, cold}).value, 0.1, 1e-12);
}

TEST(Controls, TheShareNeedsAnExcess) {
  const auto of = [](double data, double traded) {
    return Comparison{{data, NAN}, {2, NAN}, {traded, NAN}};
  };
  const DriveShare share = drive_share(of(10, 6), std::vector{of(10, 5), of(10, 7)});
  EXPECT_DOUBLE_EQ(share.value, 0.5);
  EXPECT_NEAR(share.high, 0.5 + 12.7062 * std::sqrt(2) / 8, 1e-4);
  EXPECT_TRUE(std::isnan(drive_share(of(2.1, 6), std::vector{of(2, 6), of(2.2, 6)}).value));
}

TEST(Landscape, FollowsTheSamplesThroughItsBasins) {
  const Model twin_valleys{3, {0.1, 0.1, 0.1, 1, 1, 1}};
  const std::vector<std::uint64_t> states{0, 1, 0, 7, 3, 0, 0, 0, 4};
  const Spins spins(3, states, std::vector<std::uint8_t>{1, 1, 1, 1, 1, 1, 0, 1, 1});
  Landscape landscape = explore_landscape(twin_valleys, spins.patterns(), RandomKey());
  follow_samples(landscape, spins);
  EXPECT_THAT(visited_minima(landscape.minima), ::testing::ElementsAre(1, 0));
  const Minimum& down = landscape.minima[1];
  EXPECT_EQ(down.visits, 3);
  EXPECT_DOUBLE_EQ(down.dwell_time, 2);
  EXPECT_THAT(down.passages, ::testing::ElementsAre(::testing::FieldsAre(0, 1)));
}

}  // namespace
}  // namespace crowdspin::maxent
