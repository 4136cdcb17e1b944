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

}  // namespace crowdspin
