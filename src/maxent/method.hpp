#pragma once

#include <cmath>
#include <numeric>

#include "crowdspin/maxent/fit.hpp"

namespace crowdspin::maxent {

/// One solver behind a Fitter.
class Method {
 public:
  Method(Model start, const FitSettings& settings, std::size_t own_limit)
      : settings_(settings),
        limit_(settings.max_iterations > 0 ? settings.max_iterations : own_limit),
        fit_{.model = std::move(start),
             .solver = settings.solver,
             .ridge = settings.ridge,
             .coupling_ridge = settings.coupling_ridge} {}
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;
  virtual ~Method() = default;

  bool advance() {
    if (!ended_) step();
    return !ended_;
  }
  [[nodiscard]] const Fit& result() const { return fit_; }

  [[nodiscard]] virtual Bytes save() const = 0;
  virtual void load(std::string_view state) = 0;

 protected:
  virtual void step() = 0;

  void end(Verdict verdict) {
    fit_.verdict = verdict;
    ended_ = true;
  }
  /// Ends the fit if it has met its goal or used its iterations.
  bool ends(bool goal_met) {
    if (goal_met || fit_.iterations >= limit_) {
      end(goal_met ? Verdict::converged : Verdict::iteration_limit);
    }
    return ended_;
  }

  const FitSettings settings_;
  const std::size_t limit_;
  Fit fit_;
  bool ended_ = false;
};

using Moments = std::vector<double>;

std::unique_ptr<Method> newton_method(Model start, Moments target, const FitSettings& settings);
std::unique_ptr<Method> coordinate_method(Model start, Moments target, const FitSettings& settings);
/// Ends when the gradient is below `goal` standard errors.
std::unique_ptr<Method> pseudolikelihood_method(Model start, const Patterns& patterns,
                                                const Moments& target, const FitSettings& settings,
                                                double goal);
/// Without a `start`, it makes its own from the independent model.
std::unique_ptr<Method> monte_carlo_method(Model independent, const std::optional<Model>& start,
                                           const Patterns& patterns, Moments target,
                                           const FitSettings& settings);

inline double dot(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

/// values += scale * added
inline void add_scaled(std::span<double> values, double scale, std::span<const double> added) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += scale * added[i];
}

inline double largest_magnitude(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

inline double root_mean_square(std::span<const double> values) {
  return std::sqrt(dot(values, values) / static_cast<double>(values.size()));
}

/// The gradient of the fit's penalty at these parameters. The penalty is half its product with
/// them.
inline std::vector<double> penalty_gradient(const Fit& fit, std::vector<double> parameters) {
  for (std::size_t k = 0; k < parameters.size(); ++k) parameters[k] *= fit.ridge_on(k);
  return parameters;
}

/// The gradient of the penalized log-likelihood: data moments - model moments - ridge * parameters.
inline std::vector<double> likelihood_gradient(const Fit& fit, Moments target,
                                               std::span<const double> model_moments) {
  add_scaled(target, -1, model_moments);
  add_scaled(target, -1, penalty_gradient(fit, fit.model.parameters));
  return target;
}

}  // namespace crowdspin::maxent
