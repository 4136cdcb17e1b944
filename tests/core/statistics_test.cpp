#include "crowdspin/core/statistics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "crowdspin/core/p_value.hpp"
#include "crowdspin/core/random.hpp"

namespace crowdspin {

TEST(Statistics, MatchAnscombesFirstSet) {
  const std::vector<double> x{10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5};
  const std::vector<double> y{8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68};
  EXPECT_DOUBLE_EQ(mean(x), 9);
  EXPECT_DOUBLE_EQ(variance(x), 11);
  EXPECT_DOUBLE_EQ(standard_error(x), 1);
  EXPECT_DOUBLE_EQ(quantile(x, 0.25), 6.5);
  EXPECT_DOUBLE_EQ(quantile(x, 1), 14);
  EXPECT_NEAR(correlation(x, y), 0.816, 5e-4);
  EXPECT_NEAR(fit_line(x, y).slope, 0.5, 5e-4);
  EXPECT_NEAR(fit_line(x, y).intercept, 3, 5e-3);
}

TEST(Statistics, MatchPrintedTables) {
  EXPECT_NEAR(normal_quantile(0.975), 1.95996, 5e-6);
  EXPECT_NEAR(student_quantile(0.975, 10), 2.228, 5e-4);
  EXPECT_DOUBLE_EQ(student_upper_tail(1, 1), 0.25);
  EXPECT_TRUE(std::isnan(student_quantile(0.975, 0)));
}

TEST(PValue, CountsTheDataAndTies) {
  EXPECT_DOUBLE_EQ(surrogate_p_value(1, std::vector<double>(19, 0)), 0.05);
  EXPECT_DOUBLE_EQ(surrogate_p_value(0, std::vector<double>(19, 0)), 1);
  EXPECT_EQ(surrogates_needed(0.05), 19U);
  EXPECT_EQ(test_family(std::vector{0.1}, Matrix<double>(19, 1, 0.1)).p_value[0], 1);
}

TEST(PValue, AFamilyKeepsItsLevelWhateverTheScales) {
  constexpr int trials = 4000;
  constexpr std::size_t tests = 12;
  Random random;
  int claims = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Matrix<double> surrogates(19, tests);
    std::vector<double> observed(tests);
    for (std::size_t test = 0; test < tests; ++test) {
      const auto draw = [&] { return std::exp(random.normal() + static_cast<double>(test)); };
      observed[test] = draw();
      for (std::size_t s = 0; s < surrogates.rows(); ++s) surrogates(s, test) = draw();
    }
    if (std::ranges::min(test_family(observed, surrogates).p_value) <= 0.05) ++claims;
  }
  EXPECT_NEAR(claims, 0.05 * trials, 4 * std::sqrt(trials * 0.05 * 0.95));
}

namespace {

/// Four tests on 99 surrogates, without an effect.
FamilyTest drawn_family(Random& random, double undrawn_share) {
  const auto draw = [&] { return random.normal(); };
  Matrix<double> surrogates(99, 4);
  std::vector<double> observed(4);
  std::ranges::generate(surrogates.flat(), draw);
  std::ranges::generate(observed, draw);
  return test_family(observed, surrogates, undrawn_share);
}

/// The share of trials in which any of four families without an effect has a finding.
double false_claims_across(int trials) {
  Random random;
  double claims = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<FamilyTest> families(4);
    for (FamilyTest& family : families) family = drawn_family(random, 0);
    correct_across(families);
    claims += std::ranges::any_of(families, [](const FamilyTest& family) {
      return std::ranges::min(family.p_value) <= 0.05;
    });
  }
  return claims / trials;
}

}  // namespace

TEST(PValue, FamiliesKeepTheirLevelTogether) {
  EXPECT_NEAR(false_claims_across(2000), 0.05, 4 * std::sqrt(0.05 * 0.95 / 2000));
}

TEST(PValue, ALongTailedFamilyDoesNotHideAnother) {
  // The second family's maxima run from 2 to 20, and the first's only up to 2.
  std::vector<FamilyTest> families(2);
  for (int s = 0; s < 99; ++s) {
    families[0].null.largest_scores.push_back(s / 49.0);
    families[1].null.largest_scores.push_back(2 + 18 * (98 - s) / 98.0);
  }
  for (FamilyTest& family : families) family.score = family.p_value = {4};
  correct_across(families);
  EXPECT_DOUBLE_EQ(families[0].p_value[0], 0.01);
  EXPECT_GT(families[1].p_value[0], 0.5);
}

TEST(PValue, HalfOfTheUndrawnRotationsCountAsLargerThanAllDrawn) {
  Matrix<double> surrogates(100, 1);
  for (std::size_t s = 0; s < 100; ++s) surrogates(s, 0) = s;
  const auto p_value = [&](double observed, double share) {
    return test_family(std::vector{observed}, surrogates, share).p_value[0];
  };
  EXPECT_DOUBLE_EQ(p_value(99.5, 0), 1.0 / 101);
  EXPECT_DOUBLE_EQ(p_value(99.5, 0.1), 6.0 / 101);
  EXPECT_DOUBLE_EQ(p_value(1000, 0.1), 1.0 / 101);
}

}  // namespace crowdspin
