#include <Eigen/Cholesky>

#include "maxent/exact_moments.hpp"
#include "maxent/method.hpp"

namespace crowdspin::maxent {
namespace {

/// Newton's method on log Z - parameters . target + ridge / 2 |parameters|^2, whose Hessian is the
/// covariance of the terms.
class Newton final : public Method {
 public:
  Newton(Model start, Moments target, const FitSettings& settings)
      : Method(std::move(start), settings, 200), target_(std::move(target)) {}

  [[nodiscard]] Bytes save() const override { return pack(fit_, ended_, moments_, last_move_); }
  void load(std::string_view state) override {
    unpack_into(state, fit_, ended_, moments_, last_move_);
  }

 private:
  // Where no finite optimum exists the gradient vanishes too, but the steps never shorten.
  static constexpr double short_move = 0.02;
  static constexpr double rounding_level = 1e-12;

  void step() override {
    if (moments_.values.empty()) moments_ = exact_moments(fit_.model);
    const std::vector<double> gradient =
        likelihood_gradient(fit_, target_, std::span(moments_.values).subspan(1));
    fit_.residual = largest_magnitude(gradient);
    const bool matched = fit_.residual <= settings_.tolerance;
    if (ends(matched && (fit_.ridge > 0 || last_move_ < short_move))) return;

    const std::vector<double> direction = newton_direction(gradient);
    last_move_ = largest_magnitude(direction);
    if (matched && last_move_ < short_move) return end(Verdict::converged);
    if (matched && fit_.residual < rounding_level) return end(Verdict::unbounded);
    if (!search_line(direction, dot(gradient, direction))) return end(Verdict::stalled);
    ++fit_.iterations;
  }

  [[nodiscard]] std::vector<double> newton_direction(std::vector<double> gradient) {
    const auto size = static_cast<Eigen::Index>(gradient.size());
    const std::vector<double>& m = moments_.values;
    hessian_.resize(size, size);
    // Rounding can leave a nearly singular Hessian indefinite; damping then restores a descent.
    for (double damping = 1e-14;; damping *= 100) {
      const std::uint16_t* product = product_indices(fit_.model.spins).data();
      for (Eigen::Index a = 0; a < size; ++a) {
        for (Eigen::Index b = 0; b <= a; ++b) hessian_(a, b) = m[*product++] - m[a + 1] * m[b + 1];
        hessian_(a, a) += fit_.ridge + damping;
      }
      const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factor(hessian_);
      if (factor.info() != Eigen::Success) continue;
      const Eigen::VectorXd solution = factor.solve(Eigen::VectorXd::Map(gradient.data(), size));
      return {solution.begin(), solution.end()};
    }
  }

  [[nodiscard]] double loss(const Model& model, const ExactMoments& moments) const {
    return moments.log_partition - dot(model.parameters, target_) +
           fit_.ridge / 2 * dot(model.parameters, model.parameters);
  }

  bool search_line(std::span<const double> direction, double slope) {
    const double before = loss(fit_.model, moments_);
    const double rounding = 1e-14 * (1 + std::abs(moments_.log_partition));
    for (double length = 1; length > 1e-18; length /= 2) {
      Model trial = fit_.model;
      add_scaled(trial.parameters, length, direction);
      ExactMoments moments = exact_moments(trial);
      if (loss(trial, moments) <= before - 0.1 * length * slope + rounding) {
        fit_.model = std::move(trial);
        moments_ = std::move(moments);
        return true;
      }
    }
    return false;
  }

  Moments target_;
  ExactMoments moments_;
  double last_move_ = 1;
  Eigen::MatrixXd hessian_;
};

}  // namespace

std::unique_ptr<Method> newton_method(Model start, Moments target, const FitSettings& settings) {
  return std::make_unique<Newton>(std::move(start), std::move(target), settings);
}

}  // namespace crowdspin::maxent
