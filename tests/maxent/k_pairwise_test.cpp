#include <gmock/gmock.h>

#include "../../src/maxent/exact_moments.hpp"
#include "crowdspin/core/collect.hpp"
#include "crowdspin/maxent/fit.hpp"
#include "crowdspin/maxent/heat_capacity.hpp"
#include "crowdspin/maxent/landscape.hpp"
#include "maxent/plain.hpp"
#include "support/targets.hpp"

namespace crowdspin::maxent {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

std::vector<double> with_up_counts(const Patterns& patterns) {
  std::vector<double> moments = plain::moments(patterns);
  append(moments,
         each(patterns.up_counts(), [&](double count) { return count / patterns.samples(); }));
  return moments;
}

TEST(KPairwise, ExactSumsMatchPlainOnes) {
  for (const std::size_t n : {1, 5, 14}) {
    const Model model = plain::random_k_pairwise(n, n);
    const std::vector<double> expected = with_up_counts(plain::distribution(model));
    const double capacity = plain::heat_capacity(plain::energies(model), 0.7);
    testing::on_every_target([&] {
      EXPECT_THAT(exact_moments(model).of_parameters(n), Pointwise(DoubleNear(1e-10), expected));
      EXPECT_NEAR(exact_heat_capacity(model, std::array{0.7}).capacity[0], capacity, 1e-6);
    });
  }
}

// Many parameters give the same distribution, so that is what must come back.
TEST(KPairwise, NewtonAndPseudolikelihoodRecoverADistribution) {
  const Patterns exact = plain::distribution(plain::random_k_pairwise(9, 2));
  Patterns many(9);
  for (std::size_t p = 0; p < exact.size(); ++p) many.add(exact.state(p), 1e6 * exact.counts()[p]);
  for (const Solver solver : {Solver::newton, Solver::pseudolikelihood}) {
    const Fit result = fit(many, {.solver = solver, .ridge = 1e-9, .with_potential = true});
    EXPECT_TRUE(result.converged());
    EXPECT_THAT(plain::probabilities(plain::energies(result.model)),
                Pointwise(DoubleNear(solver == Solver::newton ? 1e-7 : 1e-5), exact.counts()));
  }
}

TEST(KPairwise, RidgeFitsOfSparseSpinsAreStationary) {
  for (const auto& [rate, bursts] : {std::pair{0.01, 0}, {0.001, 10}, {0.0, 1}, {0.0, 0}}) {
    const Patterns data = plain::linked(13, 24'480, rate, bursts, 1).patterns();
    const Fit result = fit(data, {.ridge = 1.0 / 24'480, .with_potential = true});
    EXPECT_TRUE(result.converged());
    std::vector<double> expected = with_up_counts(plain::distribution(result.model));
    for (std::size_t k = 0; k < expected.size(); ++k)
      expected[k] += result.model.parameters[k] / 24'480;
    EXPECT_THAT(with_up_counts(data), Pointwise(DoubleNear(2e-8), expected));
  }
}

TEST(KPairwise, MonteCarloLearningFindsTheExactFit) {
  for (const Spins& spins :
       {plain::driven(18, 30'000, 1, 0.05, 0.5), plain::linked(18, 24'480, 0.0002, 2, 1)}) {
    FitSettings settings = ridge_settings(spins, RandomKey(), 0);
    settings.with_potential = true;
    const Fit learned = fit(spins.patterns(), settings);
    EXPECT_TRUE(learned.converged());
    settings.solver = Solver::newton;
    const Model exact = fit(spins.patterns(), settings).model;
    const std::vector<double> wanted = exact_moments(exact).of_parameters(18);
    const std::vector<double> found = exact_moments(learned.model).of_parameters(18);
    double squares = 0;
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      const double variance =
          (k < parameter_count(18) ? 1 + wanted[k] : wanted[k]) * (1 - wanted[k]);
      squares += std::pow(found[k] - wanted[k], 2) / (variance + settings.ridge);
    }
    // The bounds are those of the pairwise model's tests.
    EXPECT_LT(
        std::sqrt(squares * settings.independent_samples / static_cast<double>(wanted.size())), 1);
    const double peak = exact_heat_capacity(exact, default_temperatures()).peak().height;
    EXPECT_NEAR(exact_heat_capacity(learned.model, default_temperatures()).peak().height, peak,
                0.05 * peak);
  }
}

TEST(KPairwise, DescentsEndInMinimaOfTheWholeEnergy) {
  const Model model = plain::random_k_pairwise(30, 3);
  const Landscape landscape = explore_landscape(model, Patterns(30), RandomKey());
  ASSERT_FALSE(landscape.minima.empty());
  for (const Minimum& minimum : landscape.minima) {
    EXPECT_NEAR(model.energy(minimum.state), minimum.energy, 1e-9);
    for (std::size_t spin = 0; spin < 30; ++spin) {
      const std::uint64_t neighbour = minimum.state[0] ^ (std::uint64_t{1} << spin);
      EXPECT_GT(model.energy(State(&neighbour, 1)), minimum.energy);
    }
  }
}

}  // namespace
}  // namespace crowdspin::maxent
