#include <Eigen/Cholesky>

#include "maxent/exact_moments.hpp"
#include "maxent/method.hpp"

namespace crowdspin::maxent {
namespace {

/// Newton's method on log Z - parameters . target + ridge / 2 |parameters|^2, whose Hessian is the
/// covariance of the terms. Each step makes one pass over the states.
class Newton final : public Method {
 public:
  Newton(Model start, Moments target, const FitSettings& settings)
      : Method(std::move(start), settings, 200), target_(std::move(target)) {}

  [[nodiscard]] Bytes save() const override {
    return pack(fit_, ended_, moments_, direction_, slope_, length_, last_move_);
  }
  void load(std::string_view state) override {
    unpack_into(state, fit_, ended_, moments_, direction_, slope_, length_, last_move_);
  }

 private:
  // Where no finite optimum exists the gradient vanishes too, but the steps never shorten.
  static constexpr double short_move = 0.02;
  static constexpr double rounding_level = 1e-12;

  void step() override {
    if (moments_.values.empty()) {
      moments_ = exact_moments(fit_.model);
    } else if (!try_move()) {
      if (length_ < 1e-18) end(Verdict::stalled);
      return;
    }
    choose_direction();
  }

  void choose_direction() {
    const std::vector<double> gradient = gradient_at(fit_, moments_);
    fit_.residual = largest_magnitude(gradient);
    const bool matched = fit_.residual <= settings_.tolerance;
    if (ends(matched && (fit_.ridge > 0 || last_move_ < short_move))) return;

    direction_ = newton_direction(gradient);
    slope_ = dot(gradient, direction_);
    if (fit_.ridge > 0 && slope_ / 2 < settings_.least_gain) {
      add_scaled(fit_.model.parameters, 1, direction_);
      ++fit_.iterations;
      return end(Verdict::converged);
    }
    length_ = 1;
    last_move_ = largest_magnitude(direction_);
    if (matched && last_move_ < short_move) return end(Verdict::converged);
    if (matched && fit_.residual < rounding_level) return end(Verdict::unbounded);
  }

  [[nodiscard]] std::vector<double> gradient_at(const Fit& fit, const ExactMoments& moments) const {
    return likelihood_gradient(fit, target_, moments.of_parameters(fit.model.spins));
  }

  [[nodiscard]] std::vector<double> newton_direction(std::vector<double> gradient) {
    const auto size = static_cast<Eigen::Index>(gradient.size());
    const auto pairwise = static_cast<Eigen::Index>(parameter_count(fit_.model.spins));
    const std::vector<double>& m = moments_.values;
    hessian_.resize(size, size);
    // Rounding can leave a nearly singular Hessian indefinite; damping then restores a descent.
    for (double damping = 1e-14;; damping *= 100) {
      const std::uint16_t* product = product_indices(fit_.model.spins).data();
      for (Eigen::Index a = 0; a < pairwise; ++a) {
        for (Eigen::Index b = 0; b <= a; ++b) hessian_(a, b) = m[*product++] - m[a + 1] * m[b + 1];
      }
      for (Eigen::Index a = pairwise; a < size; ++a) {
        const std::span part = moments_.by_up_count.row(a - pairwise);
        for (Eigen::Index b = 0; b <= a; ++b) {
          hessian_(a, b) = b < pairwise
                               ? part[b + 1] - part[0] * m[b + 1]
                               : part[0] * (int{a == b} - moments_.by_up_count(b - pairwise, 0));
        }
      }
      for (Eigen::Index a = 0; a < size; ++a) hessian_(a, a) += fit_.ridge_on(a) + damping;
      const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factor(hessian_);
      if (factor.info() != Eigen::Success) continue;
      const Eigen::VectorXd solution = factor.solve(Eigen::VectorXd::Map(gradient.data(), size));
      return {solution.begin(), solution.end()};
    }
  }

  [[nodiscard]] double loss(const Model& model, const ExactMoments& moments) const {
    return moments.log_partition - dot(model.parameters, target_) +
           dot(penalty_gradient(fit_, model.parameters), model.parameters) / 2;
  }

  /// Takes the move if it lowers the loss enough, and otherwise shortens it.
  bool try_move() {
    Fit trial = fit_;
    add_scaled(trial.model.parameters, length_, direction_);
    ExactMoments moments = exact_moments(trial.model);
    const double rise = loss(trial.model, moments) - loss(fit_.model, moments_);
    if (rise <= -0.1 * length_ * slope_ + 1e-14 * (1 + std::abs(moments_.log_partition))) {
      fit_.model = std::move(trial.model);
      ++fit_.iterations;
      moments_ = std::move(moments);
      return true;
    }
    // A move that is far too long hands all weight to one valley. The loss then falls and rises
    // along two lines, and is lowest a little before they meet.
    const double climb = -dot(gradient_at(trial, moments), direction_);
    const double knee = (climb * length_ - rise) / (climb + slope_);
    const double lowest = knee + std::log(slope_ / climb) / (climb + slope_);
    const double shorter = std::max(lowest, knee / 2);
    length_ = shorter > 0 ? std::min(shorter, 0.7 * length_) : length_ / 2;
    return false;
  }

  Moments target_;
  ExactMoments moments_;
  std::vector<double> direction_;
  double slope_ = 0;   ///< How fast the loss falls along the direction, at first.
  double length_ = 1;  ///< Of the next move to try.
  double last_move_ = 1;
  Eigen::MatrixXd hessian_;
};

}  // namespace

std::unique_ptr<Method> newton_method(Model start, Moments target, const FitSettings& settings) {
  return std::make_unique<Newton>(std::move(start), std::move(target), settings);
}

}  // namespace crowdspin::maxent
