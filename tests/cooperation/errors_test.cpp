#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "cooperation/sampled.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::cooperation {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::Ge;
using ::testing::Le;

TEST(Jackknife, WidensTheStandardErrorByStudentsT) {
  // Two-sided 5% points of t: 2.131450 with 15 degrees of freedom, and 4.302653 with 2.
  Matrix<double> means(16, 2);
  for (std::size_t batch = 0; batch < 8; ++batch) means(batch, 0) = 1;
  means(0, 1) = 1;
  const Estimates found = jackknife(Batches(16, 1, 16), means);
  EXPECT_NEAR(found.error[0], 0.5 / std::sqrt(15) * 2.131450 / 1.959964, 1e-6);
  EXPECT_NEAR(found.error[1], 1.0 / 16 * 4.302653 / 1.959964, 1e-6) << "one outlying batch";
  EXPECT_NEAR(found.standard_error[0], 0.5 / std::sqrt(15), 1e-12);
  EXPECT_NEAR(found.standard_error[1], 1.0 / 16, 1e-12);
}

TEST(Jackknife, GivesTheRuleOfThreeForAnOutcomeThatWasNotSeen) {
  const auto upper_end = [](const Batches& batches) {
    return 1.959964 * jackknife(batches, {batches.count(), 1}, {1, 1, 1.0}).error[0];
  };
  EXPECT_NEAR(upper_end(Batches(1000, 1)), 3.0 / 1000, 1e-5);
  EXPECT_NEAR(std::pow(1 - upper_end(Batches(1000, 1, 20, true)), 20), 0.05, 1e-6);
}

/// Of 1,000 seeds, how many 95% intervals hold the exact value.
struct Coverage {
  std::vector<int> cooperation;
  std::vector<int> first_member;
  int critical_temperature = 0;
};

Coverage measure_coverage(const Clique& clique, const std::vector<double>& temperatures,
                          std::size_t replicas, std::uint64_t steps = 1000) {
  std::vector<network::Node> defectors(clique.defectors);
  std::iota(defectors.begin(), defectors.end(), 1);
  const Batches batches(replicas, temperatures.size());
  const SweepSummary exact = solve(clique, temperatures, steps);
  std::vector<std::uint32_t> part_of_node(clique.size, 1);
  part_of_node[0] = 0;
  const auto covers = [](double value, double error, double truth) {
    return std::abs(value - truth) <= 1.96 * error ? 1 : 0;
  };

  Coverage covered{std::vector<int>(temperatures.size()), std::vector<int>(temperatures.size())};
  for (std::uint64_t seed = 1; seed <= 1000; ++seed) {
    const auto group = fixed_group(network::Network::clique(clique.size), defectors, {}, {}, seed);
    const auto [tallies, found] = sample(group, temperatures, batches, steps);
    const Estimates parts = cooperation_by_part(batches, tallies, part_of_node, 2);
    for (std::size_t t = 0; t < temperatures.size(); ++t) {
      covered.cooperation[t] += covers(found.cooperation.value[t], found.cooperation.error[t],
                                       exact.cooperation.value[t]);
      covered.first_member[t] +=
          covers(parts.value[2 * t], parts.error[2 * t], exact.conditional_cooperation.value[t]);
    }
    covered.critical_temperature += covers(
        found.critical_temperature, found.critical_temperature_error, exact.critical_temperature);
  }
  return covered;
}

TEST(Intervals, CoverTheExactValueNineteenTimesInTwenty) {
  const auto about_950 = Each(AllOf(Ge(920), Le(980)));
  EXPECT_THAT(measure_coverage({5, 1}, {0.15}, 1000).cooperation, about_950);
  EXPECT_THAT(measure_coverage({5, 1}, {3}, 1000).cooperation, about_950);
  for (const std::size_t replicas : {16, 32}) {
    EXPECT_THAT(measure_coverage({5, 1}, {0.14, 0.2, 0.3, 0.5, 1}, replicas).cooperation,
                about_950);
  }
}

// Most seeds then show no burst at all, and an interval that holds the value for one of those holds
// it for all. So coverage has no upper limit here.
TEST(Intervals, CoverItWhereBurstsAreRareOrLate) {
  const std::vector temperatures{0.02, 0.06, 0.07, 0.08, 0.1, 0.12, 0.14, 0.2, 0.5};
  const Coverage covered = measure_coverage({5, 1}, temperatures, 16, 10'000);
  EXPECT_THAT(covered.cooperation, Each(Ge(920)));
  EXPECT_THAT(covered.first_member, Each(Ge(920)));
  EXPECT_GE(covered.critical_temperature, 920);
  EXPECT_THAT(measure_coverage({5, 1}, {0.06, 0.07, 0.08}, 288).cooperation, Each(Ge(920)));
}

TEST(Intervals, CoverItWhereBurstsOrCollapsesAreBrief) {
  EXPECT_THAT(measure_coverage({5, 2}, {0.06, 0.1, 0.12, 0.14, 0.2}, 16).cooperation,
              Each(Ge(920)));
  EXPECT_THAT(measure_coverage({5, 0}, {0.2, 0.25, 0.3, 0.35}, 16).cooperation, Each(Ge(920)));
}

// The spread of 200 seeds is known to 5%, and a coverage of 95% falls below 179 once in 2,000.
TEST(Intervals, StayNarrowWhereRatesRuleOutACollapseOrABurst) {
  const Clique clique{20, 4};
  const std::vector temperatures{0.07, 0.09, 0.2, 0.22, 0.25, 0.5};
  const SweepSummary exact = solve(clique, temperatures, 40'000);
  Matrix<double> misses(200, temperatures.size());
  Matrix<double> errors = misses;
  for (std::size_t seed = 0; seed < misses.rows(); ++seed) {
    const auto group = fixed_group(network::Network::clique(20), {0, 1, 2, 3}, {}, {}, seed + 1);
    const Estimates found =
        sample(group, temperatures, Batches(16, temperatures.size(), 16), 40'000, true)
            .summary.cooperation;
    for (std::size_t t = 0; t < temperatures.size(); ++t) {
      misses(seed, t) = found.value[t] - exact.cooperation.value[t];
      errors(seed, t) = found.error[t];
    }
  }
  for (std::size_t t = 0; t < temperatures.size(); ++t) {
    int covered = 0;
    for (std::size_t seed = 0; seed < misses.rows(); ++seed) {
      covered += std::abs(misses(seed, t)) <= 1.96 * errors(seed, t) ? 1 : 0;
    }
    EXPECT_GE(covered, 179) << temperatures[t];
    // Rates have a margin of 4. One member in one of 60 snapshots of an unseen replica stays.
    const double rare_flip = Batches(16, 1).unseen_chance() / (20 * 60) / 1.96;
    const double spread = standard_deviation(misses.column(t));
    EXPECT_LT(mean(errors.column(t)), std::hypot(4 * spread, rare_flip)) << temperatures[t];
  }
}

}  // namespace
}  // namespace crowdspin::cooperation
