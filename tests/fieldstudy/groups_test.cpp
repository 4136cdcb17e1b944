#include <gtest/gtest.h>

#include <algorithm>
#include <bit>

#include "crowdspin/core/statistics.hpp"
#include "crowdspin/fieldstudy/best_threshold.hpp"
#include "crowdspin/fieldstudy/coding_errors.hpp"
#include "crowdspin/fieldstudy/description.hpp"

namespace crowdspin::fieldstudy {
namespace {

Group group_of(const std::string& clip, int size, int defectors, bool burst) {
  return {.name = clip, .clip = clip, .size = size, .burst = burst, .defectors = defectors};
}

TEST(PaperGroups, GiveThePublishedWelchTest) {
  const auto groups = paper_groups();
  EXPECT_EQ(groups_by_clip(groups).size(), 42U);
  const Contrast contrast = defector_contrast(groups);
  EXPECT_EQ(contrast.bursts.size(), 23U);
  EXPECT_EQ(contrast.others.size(), 36U);
  EXPECT_NEAR(mean(contrast.bursts), 0.1915, 5e-5);
  EXPECT_NEAR(standard_deviation(contrast.bursts), 0.2068, 5e-5);
  EXPECT_NEAR(mean(contrast.others), 0.4887, 5e-5);
  EXPECT_NEAR(standard_deviation(contrast.others), 0.2670, 5e-5);
  const WelchTest test = welch_test(contrast);
  EXPECT_NEAR(test.t, 4.79637, 5e-6);
  EXPECT_NEAR(test.degrees_of_freedom, 54.7594, 5e-5);
  EXPECT_NEAR(test.p_one_sided, 6.41134e-6, 5e-12);
  EXPECT_DOUBLE_EQ(test.p_two_sided, 2 * test.p_one_sided);
}

TEST(PaperGroups, DifferLittleAmongThoseWithCollectiveViolence) {
  const Contrast contrast = collective_defector_contrast(paper_groups());
  EXPECT_EQ(contrast.bursts.size() + contrast.others.size(), 38U);
  EXPECT_NEAR(welch_test(contrast).t, 1.3131, 5e-5);
  EXPECT_NEAR(welch_test(contrast).p_one_sided, 0.1002, 5e-5);
}

TEST(PaperGroups, GiveEveryRowOfTable2) {
  struct Printed {
    std::size_t groups;
    double mean, deviation, minimum, maximum;  // Without a deviation, the mean is a count.
  };
  const std::vector<Printed> table{
      {59, 3.58, 2.09, 2, 14},       {59, 24, missing, 0, 1},      {59, 11, missing, 0, 1},
      {59, 24, missing, 0, 1},       {59, 38, missing, 0, 1},      {59, 23, missing, 0, 1},
      {59, 0.64, 0.28, 0, 1},        {23, 1.06, 0.65, 0, 2.1},     {15, 5.12, 5.29, 0.89, 20.23},
      {38, 37, missing, 0, 1},       {38, 15.34, 12.21, 0, 45.81}, {38, 32, missing, 0, 1},
      {38, 18.98, 50.95, 0, 303.42}, {59, 0.37, 0.28, 0, 1},       {37, 11.29, 18.96, 0, 78.75}};
  const auto rows = describe_groups(paper_groups());
  for (std::size_t i = 0; i < table.size(); ++i) {
    SCOPED_TRACE(rows[i].name);
    EXPECT_EQ(rows[i].groups, table[i].groups);
    EXPECT_EQ(rows[i].yes_or_no, is_missing(table[i].deviation));
    EXPECT_NEAR(rows[i].mean * (rows[i].yes_or_no ? rows[i].groups : 1), table[i].mean, 0.005);
    if (!rows[i].yes_or_no) {
      EXPECT_NEAR(rows[i].deviation, table[i].deviation, 0.005);
    }
    EXPECT_EQ(rows[i].minimum, table[i].minimum);
    EXPECT_EQ(rows[i].maximum, table[i].maximum);
  }
}

TEST(PaperGroups, GiveTheCountsButNotTheMeansOfSynchrony) {
  const auto rows = describe_groups(paper_groups());
  EXPECT_DOUBLE_EQ(rows[15].mean, 21.0 / 23);
  EXPECT_DOUBLE_EQ(rows[17].mean, 18.0 / 21);
  EXPECT_GT(rows[16].mean, 2 * 10.8);
  EXPECT_GT(rows[18].mean, 1.5 * 9.6);
}

TEST(PaperGroups, GiveTheRatesAndTheCorrelationBySize) {
  const auto rates = burst_rates_by_size(paper_groups());
  EXPECT_EQ(rates[0].groups + rates[1].groups, 35);
  EXPECT_EQ(rates[0].bursts + rates[1].bursts, 13);
  EXPECT_EQ(rates.back().size, 14);
  EXPECT_NEAR(rates.back().low, 1 / (1 + 1.959964 * 1.959964), 1e-6);
  EXPECT_NEAR(size_turmoil_correlation(paper_groups()).value_or(Correlation{}).r, 0.53124, 5e-6);
}

TEST(PaperGroups, HoldFourContradictions) {
  const auto groups = paper_groups();
  std::vector<std::string> names;
  for (const auto& found : find_contradictions(groups, paper_burst_lag)) {
    names.push_back(groups[found.group].name);
  }
  EXPECT_EQ(names, (std::vector<std::string>{"8_queensday_focal", "53_famousonyoutube_focal",
                                             "67_poolfight_oppon.", "97_alleyfight_focal"}));
}

TEST(Contrast, GivesReasonsInsteadOfNaN) {
  EXPECT_TRUE(obstacle_to_test({{0.1}, {0.2, 0.3}}));
  EXPECT_TRUE(obstacle_to_test({{0.1, 0.1, 0.1}, {0.3, 0.3}}));
  EXPECT_FALSE(obstacle_to_test({{0.1, 0.1}, {0.2, 0.3}}));
  EXPECT_FALSE(size_turmoil_correlation(std::vector{group_of("a", 2, 0, true)}));
}

TEST(Contrast, EffectSizesWorkedByHand) {
  const Contrast contrast{{1, 2, 3}, {3, 4, 5}};
  EXPECT_DOUBLE_EQ(hedges_g(contrast), 2 * (1 - 3.0 / 15));
  EXPECT_DOUBLE_EQ(superiority(contrast), 8.5 / 9);
}

TEST(Contrast, PermutationsMatchFullEnumeration) {
  const std::vector<double> values{0, 0.5, 1.0 / 3, 0.25, 0.5, 1.0 / 3, 0.5, 1, 0.25, 0.75};
  for (const int bursts : {4, 7}) {
    const auto split = [&](unsigned set) {
      Contrast contrast;
      for (std::size_t i = 0; i < values.size(); ++i) {
        ((set >> i & 1U) != 0 ? contrast.bursts : contrast.others).push_back(values[i]);
      }
      return contrast;
    };
    const Contrast data = split((1U << bursts) - 1);
    const double t = welch_test(data).t;
    std::vector<double> one_sided;
    std::vector<double> two_sided;
    for (unsigned set = 0; set < 1024; ++set) {
      if (std::popcount(set) != bursts) continue;
      one_sided.push_back(welch_test(split(set)).t >= t - 1e-12);
      two_sided.push_back(std::abs(welch_test(split(set)).t) >= std::abs(t) - 1e-12);
    }
    Random random;
    const Exceedances counts = count_exceedances(data, 250'000, random);
    const double tolerance = 4 * 0.5 / 500;  // Four times the largest binomial error.
    EXPECT_NEAR(counts.one_sided / 250e3, mean(one_sided), tolerance);
    EXPECT_NEAR(counts.two_sided / 250e3, mean(two_sided), tolerance);
  }
}

TEST(BestThreshold, BeatsOrTiesEveryThresholdOnThePapersGroups) {
  const auto groups = paper_groups();
  const auto errors_at = [&](double threshold) {
    return std::ranges::count_if(
        groups, [&](const Group& g) { return (g.defector_share() <= threshold) != g.burst; });
  };
  const ThresholdFit fit = ThresholdSearch(groups).fit();
  EXPECT_EQ(errors_at(1.0 / 3), 15);
  EXPECT_EQ(errors_at(fit.threshold), fit.errors);
  for (int step = 0; step <= 1000; ++step) {
    const double threshold = step / 1000.0;
    const bool outside = threshold < fit.lowest || threshold >= fit.highest;
    EXPECT_GE(errors_at(threshold), fit.errors + (outside ? 1 : 0));
  }
}

TEST(BestThreshold, ResamplesWholeClips) {
  // Each clip holds a burst at 1/4 and none at 3/4, so every resample has the same best gap.
  const std::vector groups{group_of("a", 4, 1, true), group_of("a", 4, 3, false),
                           group_of("b", 8, 2, true), group_of("b", 4, 3, false)};
  Random random;
  for (int draw = 0; draw < 50; ++draw) {
    const ThresholdFit fit = ThresholdSearch(groups).fit_resampled(random);
    EXPECT_EQ(fit.lowest, 0.25);
    EXPECT_EQ(fit.highest, 0.75);
  }
}

TEST(CodingErrors, CertainErrorsWorkedByHand) {
  const Miscoder miscoder(std::vector{group_of("a", 4, 1, true), group_of("a", 2, 1, false),
                                      group_of("b", 5, 4, false)});
  Random random;
  EXPECT_EQ(miscoder.miscode({}, random).others, (std::vector{0.5, 0.8}));
  EXPECT_EQ(miscoder.miscode({.missed_act = 1}, random).bursts, std::vector{1.0});
  EXPECT_EQ(miscoder.miscode({.false_act = 1}, random).bursts, std::vector{0.0});
  const Contrast moved = miscoder.miscode({.wrong_group = 1}, random);
  EXPECT_EQ(moved.bursts, std::vector{0.5});
  EXPECT_EQ(moved.others, std::vector{0.25});
}

TEST(CodingErrors, SwapsOfOneInTenFallShortOfThePapersT) {
  const Miscoder miscoder(paper_groups());
  Random random;
  std::vector<double> t;
  std::vector<double> p;
  for (int run = 0; run < 10'000; ++run) {
    const WelchTest test = welch_test(miscoder.miscode({0.1, 0.1, 0}, random));
    t.push_back(test.t);
    p.push_back(test.p_one_sided);
  }
  EXPECT_NEAR(mean(t), 3.5, 0.05 + 4 * standard_error(t));
  EXPECT_NEAR(mean(p), 0.003, 0.0005 + 4 * standard_error(p));
  EXPECT_LT(mean(t) + 4 * standard_error(t), 3.879);
}

}  // namespace
}  // namespace crowdspin::fieldstudy
