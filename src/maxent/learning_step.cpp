#include "maxent/learning_step.hpp"

#include "maxent/method.hpp"
#include "maxent/pattern_sums.hpp"
#include "maxent/quasi_newton.hpp"

namespace crowdspin::maxent {
namespace {

/// mean(cosh(e) - 1) and its gradient.
PatternSums energy_spread(const Model& change, const Patterns& mixture, const Moments& moments) {
  const LocalFields local(change);
  const double mean_energy = -dot(change.parameters, moments);
  std::vector<double> pulls(mixture.size());
  PatternSums spread =
      sum_over_patterns(mixture, 0.5, [&](std::size_t index, const double* signs, double* row) {
        const State state = mixture.state(index);
        local.compute(state, row);
        const double factor =
            std::exp(std::clamp(mean_energy - local.energy(state, row), -300.0, 300.0));
        const double weight = mixture.counts()[index] / mixture.samples();
        const double pull = pulls[index] = weight * (factor - 1 / factor) / 2;
        for (std::size_t i = 0; i < local.width(); ++i) row[i] = pull * signs[i];
        return weight * ((factor + 1 / factor) / 2 - 1);
      });
  add_scaled(spread.sums, -std::reduce(pulls.begin(), pulls.end()), moments);
  return spread;
}

}  // namespace

std::vector<double> learning_step(std::span<const double> gradient, const Patterns& mixture,
                                  const Whitening& whitening, double ridge, double damping) {
  const Moments moments = moments_of(mixture);
  const auto objective = [&](std::span<const double> move) {
    const Model change{mixture.spins(), whitening.to_parameters(move)};
    const std::vector<double>& d = change.parameters;
    PatternSums spread = energy_spread(change, mixture, moments);
    add_scaled(spread.sums, -1, gradient);
    add_scaled(spread.sums, ridge, d);
    QuasiNewton::Evaluation result{
        spread.value - dot(gradient, d) + ridge / 2 * dot(d, d) + damping / 2 * dot(move, move),
        whitening.to_gradient(std::move(spread.sums))};
    add_scaled(result.gradient, damping, move);
    return result;
  };
  QuasiNewton search(gradient.size());
  search.iterate(objective);
  const double goal = 0.1 * root_mean_square(search.gradient());
  for (int iteration = 0; iteration < 20 && root_mean_square(search.gradient()) > goal;
       ++iteration) {
    if (!search.iterate(objective)) break;
  }
  return whitening.to_parameters(search.point());
}

void add_thinned(Patterns& patterns, const Patterns& source, double count) {
  double owed = 0.5;
  for (std::size_t index = 0; index < source.size(); ++index) {
    owed += source.counts()[index] * count / source.samples();
    const double draws = std::floor(owed);
    if (draws > 0) patterns.add(source.state(index), draws);
    owed -= draws;
  }
}

}  // namespace crowdspin::maxent
