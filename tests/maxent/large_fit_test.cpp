#include <gmock/gmock.h>

#include <Eigen/Core>
#include <numeric>

#include "crowdspin/maxent/fit.hpp"
#include "maxent/plain.hpp"

namespace crowdspin::maxent {
namespace {

/// One heat-bath chain that shares no code with the library's. It is lured to rare numbers of up
/// spins by a bonus, so that it also finds a valley which plain flips would never reach.
class LuredChain {
 public:
  explicit LuredChain(const Model& model)
      : bonus(model.spins + 1),
        couplings_(model.couplings()),
        is_up_(model.spins),
        fields_(model.spins) {
    for (std::size_t i = 0; i < model.spins; ++i) {
      fields_[i] =
          model.parameters[i] - std::reduce(couplings_.row(i).begin(), couplings_.row(i).end());
    }
  }

  /// Returns the up spins.
  const std::vector<std::size_t>& sweep() {
    std::size_t count = up_.size();
    up_.clear();
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      count -= is_up_[i];
      const double odds = std::exp(2 * fields_[i] + bonus[count + 1] - bonus[count]);
      const int up = random_.uniform() * (1 + odds) < odds ? 1 : 0;
      const double change = 2.0 * (up - std::exchange(is_up_[i], up));
      if (change != 0)
        Eigen::VectorXd::Map(fields_.data(), std::ssize(fields_)) +=
            change * Eigen::VectorXd::Map(&couplings_(i, 0), std::ssize(fields_));
      count += up;
      if (up == 1) up_.push_back(i);
    }
    return up_;
  }

  std::vector<double> bonus;

 private:
  Matrix<double> couplings_;
  std::vector<int> is_up_;
  std::vector<double> fields_;
  std::vector<std::size_t> up_;
  Random random_{RandomKey(7)};
};

void add_coincidences(Matrix<double>& sums, const std::vector<std::size_t>& up, double weight) {
  for (std::size_t a = 0; a < up.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) sums(up[a], up[b]) += weight;
  }
}

/// How often each spin is up, and each pair together.
Matrix<double> model_coincidences(const Model& model, std::size_t sweeps) {
  LuredChain chain(model);
  // Wang and Landau's rule makes all numbers equally likely, and so gives their probabilities.
  for (std::size_t done = 0; done < 100'000; ++done) {
    const std::size_t count = chain.sweep().size();
    chain.bonus[count] -= 4 * std::exp2(-static_cast<double>(done) / 10'000);
  }
  const double least = std::ranges::min(chain.bonus);
  for (double& bonus : chain.bonus)
    bonus = std::log1p(std::exp(std::min(bonus - least, 60.0)) / 20);
  Matrix<double> sums(model.spins, model.spins);
  constexpr double least_weight = 0.01;
  Random random{RandomKey(8)};
  double total = 0;
  for (std::size_t done = 0; done < sweeps; ++done) {
    const std::vector<std::size_t>& up = chain.sweep();
    const double weight = std::exp(-chain.bonus[up.size()]);
    total += weight;
    // Of the states that weigh little, a few stand for all.
    if (random.uniform() * least_weight < weight)
      add_coincidences(sums, up, std::max(weight, least_weight));
  }
  for (double& sum : sums.flat()) sum /= total;
  return sums;
}

class LargeFit : public ::testing::TestWithParam<std::size_t> {};

// For 0 and 1, as errors in the rates would hide those in rare pairs for -1 and 1.
TEST_P(LargeFit, HasTheDatasMomentsByAnIndependentSampler) {
  constexpr double samples = 30'000;
  const std::size_t n = GetParam();
  const Spins spins = plain::driven(n, samples, 1);
  const Fit result = fit(spins.patterns(), ridge_settings(spins, RandomKey()));
  ASSERT_TRUE(result.converged());
  Matrix<double> counts(n, n);
  for (const std::uint32_t pattern : spins.kept()) {
    std::vector<std::size_t> up;
    for_each_up(spins.patterns().state(pattern), [&](std::size_t spin) { up.push_back(spin); });
    add_coincidences(counts, up, 1);
  }
  const Matrix<double> predicted = model_coincidences(result.model, 400'000);
  std::array<double, 2> squares{};  // Of the pairs, and of the rates.
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      squares[i == j ? 1 : 0] +=
          std::pow(samples * predicted(i, j) - counts(i, j), 2) / (counts(i, j) + 1);
    }
  }
  const double of_pairs = std::sqrt(squares[0] / static_cast<double>(parameter_count(n) - n));
  const double of_rates = std::sqrt(squares[1] / static_cast<double>(n));
  RecordProperty("pairs", std::to_string(of_pairs));
  RecordProperty("rates", std::to_string(of_rates));
  EXPECT_LT(of_pairs, 1);
  EXPECT_LT(of_rates, 1);
}

INSTANTIATE_TEST_SUITE_P(Fit, LargeFit, ::testing::Values(50, 100, 160));

// Far more independent samples are claimed than any round can match.
TEST(Fit, AFitThatCannotConvergeEndsAndSaysSo) {
  const Spins spins = plain::driven(6, 2000, 1, 0.2);
  const Fit result =
      fit(spins.patterns(),
          {.solver = Solver::monte_carlo, .ridge = 1e-3, .independent_samples = 1e12});
  EXPECT_EQ(result.verdict, Verdict::stalled);
  EXPECT_GT(result.residual, 0.5);
}

}  // namespace
}  // namespace crowdspin::maxent
