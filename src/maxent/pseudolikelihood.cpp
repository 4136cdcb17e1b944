#include "maxent/method.hpp"
#include "maxent/pattern_sums.hpp"
#include "maxent/quasi_newton.hpp"
#include "maxent/whitening.hpp"

namespace crowdspin::maxent {
namespace {

/// Each coupling acts on two spins, so it takes twice the ridge to shrink it as the likelihood's
/// would.
Fit with_double_coupling_ridge(Fit fit) {
  fit.coupling_ridge *= 2;
  return fit;
}

PatternSums conditional_loss(const Model& model, const Patterns& patterns) {
  const LocalFields local(model);
  const auto term = [&](std::size_t index, const double* signs, double* row) {
    const double weight = patterns.counts()[index] / patterns.samples();
    local.compute(patterns.state(index), row);
    local.add_potential(patterns.state(index), signs, row);
    return PatternValue{weight * logistic_loss(signs, row, local.width(), weight)};
  };
  return sum_over_patterns(patterns, 1, term, model.has_potential());
}

/// Maximizes the mean of sum_i log P(s_i | the other spins), with symmetric couplings (Besag 1975).
class Pseudolikelihood final : public Method {
 public:
  Pseudolikelihood(Model start, const Patterns& patterns, const Moments& target,
                   const FitSettings& settings, double goal)
      : Method(std::move(start), settings, 5000),
        patterns_(patterns),
        start_(with_double_coupling_ridge(fit_)),
        whitening_(start_, target, patterns.samples()),
        goal_(goal),
        search_(target.size()) {}

  [[nodiscard]] Bytes save() const override { return pack(fit_, ended_, search_); }
  void load(std::string_view state) override { unpack_into(state, fit_, ended_, search_); }

 private:
  void step() override {
    const bool moved = search_.iterate([this](auto point) { return evaluate(point); });
    fit_.model = model_at(search_.point());
    fit_.residual = root_mean_square(search_.gradient()) * std::sqrt(patterns_.samples());
    ++fit_.iterations;
    if (!ends(fit_.residual <= goal_) && !moved) end(Verdict::stalled);
  }

  [[nodiscard]] Model model_at(std::span<const double> point) const {
    Model model = start_.model;
    add_scaled(model.parameters, 1, whitening_.to_parameters(point));
    return model;
  }

  [[nodiscard]] QuasiNewton::Evaluation evaluate(std::span<const double> point) const {
    const Model model = model_at(point);
    PatternSums loss = conditional_loss(model, patterns_);
    const std::vector<double> penalty = penalty_gradient(start_, model.parameters);
    add_scaled(loss.sums, 1, penalty);
    return {loss.total.value + dot(penalty, model.parameters) / 2,
            whitening_.to_gradient(std::move(loss.sums))};
  }

  const Patterns& patterns_;
  Fit start_;
  Whitening whitening_;
  double goal_;
  QuasiNewton search_;
};

}  // namespace

double log_pseudolikelihood(const Model& model, const Patterns& patterns) {
  return -conditional_loss(model, patterns).total.value;
}

std::unique_ptr<Method> pseudolikelihood_method(Model start, const Patterns& patterns,
                                                const Moments& target, const FitSettings& settings,
                                                double goal) {
  return std::make_unique<Pseudolikelihood>(std::move(start), patterns, target, settings, goal);
}

}  // namespace crowdspin::maxent
