#include "crowdspin/rhythms/agreement.hpp"

#include <gmock/gmock.h>

#include "rhythms/examples.hpp"

namespace crowdspin::rhythms {
namespace {

TEST(Agreement, AlignmentAndOrderMatchPlainSums) {
  Random random;
  // At point k, the first k % 6 channels have no phase.
  const Series angles = testing::series_from(
      5, 60, [&](std::size_t c, std::size_t k) { return c < k % 6 ? missing : random.normal(); });
  const auto phasors = testing::phasors_from(
      5, 60, [&](std::size_t c, std::size_t k) { return angles.values(c, k); });
  const Course course = alignment_course(phasors);
  const std::vector<double> order = order_parameter(phasors);
  double all_cosines = 0;
  double all_pairs = 0;
  for (std::size_t k = 0; k < 60; ++k) {
    double cosines = 0;
    double pairs = 0;
    std::complex<double> sum;
    for (std::size_t i = k % 6; i < 5; ++i) {
      sum += std::polar(1.0, angles.values(i, k));
      for (std::size_t j = i + 1; j < 5; ++j, ++pairs)
        cosines += std::cos(angles.values(i, k) - angles.values(j, k));
    }
    all_cosines += cosines;
    all_pairs += pairs;
    if (pairs == 0) {
      EXPECT_EQ(course.weight[k], 0);
      EXPECT_TRUE(std::isnan(order[k]));
      continue;
    }
    EXPECT_NEAR(course.sum[k] / course.weight[k], cosines / pairs, 1e-5);
    EXPECT_NEAR(order[k], std::abs(sum) / (5 - k % 6), 1e-5);
  }
  EXPECT_NEAR(course.mean(), all_cosines / all_pairs, 1e-5);
}

TEST(Agreement, TheMeanProductIsTheCoherencyWhereBothAreKnown) {
  using Z = std::complex<float>;
  const signal::PhaseSamples samples{
      Matrix<Z>::of_rows(2, {Z(9), Z(0, 3), Z(4), Z(0), Z(1), Z(1), Z(1), Z(7)})};
  const std::complex<double> product = mean_product(samples, 0, 1, 1, 4);
  EXPECT_LT(std::abs(product - std::complex(4.0, 3.0) / std::sqrt(50.0)), 1e-12);
  EXPECT_NEAR(locking_of(product, signal::Measure::locking), std::sqrt(0.5), 1e-12);
  EXPECT_NEAR(locking_of(product, signal::Measure::lagged), 3 / std::sqrt(34.0), 1e-12);
  EXPECT_EQ(locking_of(1, signal::Measure::lagged), 0);
  EXPECT_TRUE(std::isnan(mean_product(samples, 0, 1, 3, 4).real()));
}

TEST(Agreement, SteadyLockingLeavesOutWhatASeamCuts) {
  // The last channel swings about the others, so that it locks by cos(1) and then by cos(0.5).
  const auto phasors = testing::phasors_from(3, 200, [](std::size_t c, std::size_t k) {
    if (c < 2) return 0.0;
    if (k >= 96 && k < 104) return 3.0;
    return (k % 2 == 0 ? 1 : -1) * (k < 100 ? 1 : 0.5);
  });
  const std::vector<Segment> stretches{{0, 100}, {100, 200}};
  const auto steady = [&](const Seams& seams) {
    return steady_locking(phasors, stretches, seams, 4, signal::Measure::locking);
  };
  const auto near = [](double x) { return ::testing::FloatNear(x, 1e-5); };
  const double early = -2 * std::log(std::sin(1));
  const double late = -2 * std::log(std::sin(0.5));
  EXPECT_THAT(steady({{}, {}, {100}}),
              ::testing::ElementsAre(near(std::log(1000)), near((early + late) / 2),
                                     near((early + late) / 2)));
  EXPECT_THAT(steady({{50}, {150}, {100}}),
              ::testing::ElementsAre(::testing::IsNan(), near(late), near(early)));
}

}  // namespace
}  // namespace crowdspin::rhythms
