#pragma once

#include "crowdspin/maxent/fit.hpp"
#include "maxent/pattern_sums.hpp"
#include "maxent/quasi_newton.hpp"
#include "maxent/whitening.hpp"

namespace crowdspin::maxent {

/// The search for the change d of a fit's parameters that maximizes
///
///     gradient . d - sum w (cosh(e) - 1) - damping / 2 sum w sum_i v_i f_i^2 - ridge / 2 |d|^2.
///
/// The sums run over a mixture of patterns with counts w. In each, e is the change of the energy
/// less its mean, f_i the change of the field on spin i, and v_i that spin's variance while the
/// others are held. For small e and no damping this is Newton's step. The cosh keeps the step from
/// changing any known pattern's weight by much. The damping does the same for their neighbours,
/// each by its probability, so it does not hold back parameters that only rare states depend on.
class LearningStep {
 public:
  /// The fit and the whitening must outlive this.
  LearningStep(const Fit& fit, const Whitening& whitening) : fit_(fit), whitening_(whitening) {}

  void begin(std::vector<double> gradient, Patterns mixture, std::size_t most_iterations);
  [[nodiscard]] bool searching() const { return mixture_.size() > 0; }
  /// One iteration of the search.
  void advance();

  [[nodiscard]] std::span<const double> gradient() const { return gradient_; }
  [[nodiscard]] std::vector<double> change() const {
    return whitening_.to_parameters(search_.point());
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(gradient_, mixture_, moments_, search_, iterations_, most_iterations_, goal_);
  }

 private:
  void measure_stiffness();
  [[nodiscard]] QuasiNewton::Evaluation evaluate(std::span<const double> point) const;

  const Fit& fit_;
  const Whitening& whitening_;
  std::vector<double> gradient_;
  Patterns mixture_;
  std::vector<double> moments_;  ///< Of the mixture.
  Matrix<float> stiffness_;      ///< damping w v_i, as [pattern, spin].
  QuasiNewton search_{0};
  std::size_t iterations_ = 0;
  std::size_t most_iterations_ = 0;
  double goal_ = 0;
};

}  // namespace crowdspin::maxent
