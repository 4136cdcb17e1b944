#include "maxent/learning_step.hpp"

#include "crowdspin/core/parallel.hpp"
#include "maxent/method.hpp"
#include "maxent/mixture.hpp"

namespace crowdspin::maxent {

void LearningStep::begin(std::vector<double> gradient, Patterns mixture,
                         std::size_t most_iterations) {
  gradient_ = std::move(gradient);
  mixture_ = std::move(mixture);
  moments_ = moments_of(mixture_, fit_.model.has_potential());
  search_ = QuasiNewton(gradient_.size());
  iterations_ = 0;
  most_iterations_ = most_iterations;
}

void LearningStep::advance() {
  if (stiffness_.rows() == 0) measure_stiffness();
  const bool moved = search_.iterate([this](auto point) { return evaluate(point); });
  const double left = root_mean_square(search_.gradient());
  // The directions that rare states decide hold a tiny part of the gradient.
  if (iterations_++ == 0) goal_ = 0.003 * left;
  if (moved && left > goal_ && iterations_ <= most_iterations_) return;
  mixture_ = {};
  stiffness_ = {};
}

void LearningStep::measure_stiffness() {
  const std::size_t spins = mixture_.spins();
  // The fewer patterns there are for each parameter, the more curvature they miss.
  const double scarcity =
      static_cast<double>(gradient_.size()) / static_cast<double>(mixture_size(spins));
  const double damping = 0.1 + 0.7 * scarcity * std::min(scarcity, 1.0);
  const LocalFields local(fit_.model);
  stiffness_ = Matrix<float>(mixture_.size(), local.width());
  constexpr std::size_t blocks = 16;
  parallel_for(blocks, [&](std::size_t block) {
    std::vector<double> signs(local.width());
    std::vector<double> means(local.width());
    for (std::size_t index = mixture_.size() * block / blocks;
         index < mixture_.size() * (block + 1) / blocks; ++index) {
      expand_signs(mixture_.state(index), spins, signs.data());
      local.conditional_means(mixture_.state(index), signs.data(), means.data());
      const double weight = damping * mixture_.counts()[index];
      for (std::size_t i = 0; i < spins; ++i) {
        stiffness_(index, i) = static_cast<float>(weight * (1 - means[i] * means[i]) + 1e-30);
      }
    }
  });
}

QuasiNewton::Evaluation LearningStep::evaluate(std::span<const double> point) const {
  const Model change{mixture_.spins(), whitening_.to_parameters(point)};
  const std::vector<double>& d = change.parameters;
  const LocalFields local(change);
  const double mean_energy = -dot(d, moments_);
  const auto term = [&](std::size_t index, const double* signs, double* row) {
    const State state = mixture_.state(index);
    local.compute(state, row);
    const double fall = mean_energy - local.energy(signs, row) + local.potential(state);
    const double factor = std::exp(std::clamp(fall, -300.0, 300.0));
    const double weight = mixture_.counts()[index];
    local.add_potential(state, signs, row);
    return PatternValue{weight * ((factor + 1 / factor) / 2 - 1) +
                            spring_loss(&stiffness_(index, 0), row, local.width()),
                        weight * (factor - 1 / factor) / 2};
  };
  PatternSums loss = sum_over_patterns(mixture_, 1, term, change.has_potential());
  const std::vector<double> penalty = penalty_gradient(fit_, d);
  add_scaled(loss.sums, -loss.total.pull, moments_);
  add_scaled(loss.sums, -1, gradient_);
  add_scaled(loss.sums, 1, penalty);
  return {loss.total.value - dot(gradient_, d) + dot(penalty, d) / 2,
          whitening_.to_gradient(std::move(loss.sums))};
}

}  // namespace crowdspin::maxent
