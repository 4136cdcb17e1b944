#include "maxent/exact_moments.hpp"
#include "maxent/method.hpp"

namespace crowdspin::maxent {
namespace {

/// Each iteration moves the one parameter that promises the most to its own optimum.
class CoordinateDescent final : public Method {
 public:
  CoordinateDescent(Model start, Moments target, const FitSettings& settings)
      : Method(std::move(start), settings, 1'000'000), target_(std::move(target)) {}

  [[nodiscard]] Bytes save() const override { return pack(fit_, ended_); }
  void load(std::string_view state) override { unpack_into(state, fit_, ended_); }

 private:
  void step() override {
    const ExactMoments exact = exact_moments(fit_.model);
    const std::span moments = std::span(exact.values).subspan(1);
    const std::vector<double> gradient = likelihood_gradient(fit_, target_, moments);
    fit_.residual = largest_magnitude(gradient);
    if (ends(fit_.residual <= settings_.tolerance)) return;

    std::size_t best = 0;
    double best_gain = 0;
    for (std::size_t k = 0; k < gradient.size(); ++k) {
      const double gain = gradient[k] * gradient[k] / curvature(k, moments[k]);
      if (gain > best_gain) {
        best_gain = gain;
        best = k;
      }
    }
    move_to_optimum(best, moments[best]);
    ++fit_.iterations;
  }

  [[nodiscard]] double curvature(std::size_t k, double moment) const {
    return std::max(1 - moment * moment, 1e-15) + fit_.ridge_on(k);
  }

  /// Adding d to a parameter turns its moment m into (m + tanh d) / (1 + m tanh d).
  void move_to_optimum(std::size_t k, double moment) {
    double& parameter = fit_.model.parameters[k];
    for (int round = 0; round < 8; ++round) {
      const double gap = target_[k] - moment - fit_.ridge_on(k) * parameter;
      const double move = std::clamp(gap / curvature(k, moment), -0.5, 0.5);
      parameter += move;
      moment = (moment + std::tanh(move)) / (1 + moment * std::tanh(move));
    }
  }

  Moments target_;
};

}  // namespace

std::unique_ptr<Method> coordinate_method(Model start, Moments target,
                                          const FitSettings& settings) {
  return std::make_unique<CoordinateDescent>(std::move(start), std::move(target), settings);
}

}  // namespace crowdspin::maxent
