#pragma once

#include "maxent/method.hpp"
#include "crowdspin/maxent/model_sampler.hpp"

namespace crowdspin::maxent {

struct Spread {
  double mean;
  double variance;
};

/// Of values that have the weights counts * exp(tilt * value).
Spread tilted_spread(std::span<const double> values, std::span<const double> counts, double tilt);

/// What Monte Carlo learning measures of one model, a slice at a time.
class Round {
 public:
  /// `target` has the moments of the data, in which there are `samples` samples.
  Round(const Moments& target, double samples) : target_(target), samples_(samples) {}

  /// Takes what the sampler has drawn from the fit's model, and makes the collective shift, which
  /// it returns. All that follows is of the shifted model.
  std::vector<double> begin(Fit& fit, const ModelSampler& sampler);
  [[nodiscard]] bool summing() const { return to_sum_ > 0; }
  void advance(const Model& model, const ModelSampler& sampler);

  [[nodiscard]] Moments moments() const;
  /// How far one ladder alone would be from `moments`, which are given as `mean`.
  [[nodiscard]] Moments deviation_of(std::size_t ladder, const Moments& mean) const;
  /// Weighted states that stand for all.
  [[nodiscard]] const Patterns& states() const { return states_; }
  /// The largest heat capacity above T = 1, as far as those states tell.
  [[nodiscard]] double largest_heat_capacity(const Model& model) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(state_weights_, collective_errors_, to_sum_, sums_, weights_, states_);
  }

 private:
  const Moments& target_;
  double samples_;
  std::vector<double> state_weights_;  ///< Of a drawn state in each stratum.
  /// Each ladder's effect on the mean spin and the mean pair, through the strata's probabilities.
  std::vector<std::array<double, 2>> collective_errors_;
  std::size_t to_sum_ = 0;  ///< In batches.
  Matrix<double> sums_;     ///< [ladder, parameter]
  std::vector<double> weights_;
  Patterns states_;
};

}  // namespace crowdspin::maxent
