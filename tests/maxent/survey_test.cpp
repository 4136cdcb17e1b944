#include "crowdspin/maxent/survey.hpp"

#include <gmock/gmock.h>

#include "crowdspin/maxent/fit.hpp"
#include "maxent/plain.hpp"
#include "support/targets.hpp"

namespace crowdspin::maxent {
namespace {

Model fitted_to(const Spins& spins) {
  return fit(spins.patterns(), ridge_settings(spins, RandomKey())).model;
}

/// Two valleys, of nearly all down and nearly all up, that single flips never join.
Model ferromagnet(std::size_t spins) {
  Model model{spins, std::vector(parameter_count(spins), 2.0 / static_cast<double>(spins))};
  std::fill_n(model.parameters.begin(), spins, 0.02);
  return model;
}

TEST(Survey, ExactEntropyIsThePlainSum) {
  const Model model = plain::random_k_pairwise(9, 1);
  EXPECT_NEAR(exact_normalization(model).entropy, plain::distribution(model).entropy(), 1e-10);
}

TEST(Survey, EntropiesAreWithinOnePercentAndTheirErrors) {
  for (const Model& model :
       {plain::random_model(20, 1), plain::random_model(20, 2, 2), plain::random_k_pairwise(20, 3),
        ferromagnet(20), fitted_to(plain::driven(20, 20'000, 1)),
        fitted_to(plain::linked(20, 24'480, 0.003, 10, 1))}) {
    const Normalization exact = exact_normalization(model);
    const Normalization found = survey(model, 600'000, 0, RandomKey()).normalization;
    EXPECT_NEAR(found.entropy, exact.entropy, 0.01 * exact.entropy);
    // Student's t with 15 degrees of freedom exceeds 4 once in a thousand. The ferromagnet has
    // no sampling error, but its energies of about 20 are summed in single precision.
    constexpr double rounding = 1e-4;
    EXPECT_NEAR(found.entropy, exact.entropy, 4 * found.entropy_error + rounding);
    EXPECT_NEAR(found.log_partition, exact.log_partition, 4 * found.log_partition_error + rounding);
  }
}

// With equal parameters, the sum over states is one over the number of up spins.
TEST(Survey, NormalizesALargeFerromagnet) {
  constexpr std::size_t n = 41;
  const Model model = ferromagnet(n);
  std::vector<double> logs;
  for (std::size_t up = 0; up <= n; ++up) {
    const double sum = 2.0 * up - n;
    logs.push_back(std::lgamma(n + 1) - std::lgamma(up + 1) - std::lgamma(n - up + 1) + 0.02 * sum +
                   (sum * sum - n) / n);
  }
  const double exact = normalize_logs(logs);
  testing::on_every_target([&] {
    const Findings found = survey(model, 10'000, 0, RandomKey());
    EXPECT_NEAR(found.normalization.log_partition, exact, 1e-3);
    EXPECT_NEAR(found.up_count[1], std::exp(logs[1]), 1e-3 * std::exp(logs[1]));
  });
}

TEST(Survey, DrawsFollowTheModel) {
  constexpr double draws = 30'000;
  for (const Model& model : {plain::random_model(8, 1), plain::random_k_pairwise(7, 2)}) {
    const std::vector<double> expected = plain::probabilities(plain::energies(model));
    const Spins drawn = survey(model, 16 * draws, draws, RandomKey()).draws;
    std::vector<double> seen(expected.size());
    for (const std::uint32_t pattern : drawn.kept()) ++seen[drawn.patterns().state(pattern)[0]];
    double chi_squared = 0;
    for (std::size_t s = 0; s < seen.size(); ++s)
      chi_squared += std::pow(seen[s] - draws * expected[s], 2) / (draws * expected[s]);
    const auto cells = static_cast<double>(seen.size());
    EXPECT_NEAR(chi_squared, cells, 4 * std::sqrt(2 * cells));
    EXPECT_LT(drawn.correlation_time(), 1 + 8 / std::sqrt(draws));
  }
}

TEST(Survey, BridgesTwoLikeModels) {
  const Model first = plain::random_model(16, 1);
  const Model second = plain::random_k_pairwise(16, 1);
  const auto drawn = [](const Model& model) {
    return survey(model, 200'000, 100'000, RandomKey()).draws.patterns();
  };
  // Half the difference of the energies varies by 0.35, in each of two means of 100,000.
  EXPECT_NEAR(log_partition_ratio(first, drawn(first), second, drawn(second)),
              exact_normalization(second).log_partition - exact_normalization(first).log_partition,
              4 * 0.35 * std::sqrt(2 / 1e5));
}

}  // namespace
}  // namespace crowdspin::maxent
