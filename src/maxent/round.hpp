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

/// What Monte Carlo learning draws from one model, a slice at a time.
class Round {
 public:
  Round() = default;
  /// `target` has the moments of the data, in which there are `samples` samples.
  Round(std::size_t spins, const Moments& target, double samples, std::size_t batches);

  /// False once all batches are drawn.
  bool advance(const Model& model, ModelSampler& sampler);

  [[nodiscard]] std::size_t batches() const { return batches_; }
  [[nodiscard]] Moments moments() const;
  [[nodiscard]] Moments moments_of_ladder(std::size_t ladder) const;
  /// Weighted states that stand for all.
  [[nodiscard]] const Patterns& states() const { return states_; }
  /// The largest heat capacity at the ladders' temperatures.
  [[nodiscard]] double largest_heat_capacity(const Model& model) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(batches_, centres_, samples_, settled_, drawn_, sums_, weights_, states_);
  }

 private:
  void add_batches(const Model& model, ModelSampler& sampler, std::size_t count);

  std::size_t batches_ = 0;
  std::vector<double> centres_;  ///< The data's mean spins.
  double samples_ = 1;
  std::size_t settled_ = 0;  ///< Like the next, in batches.
  std::size_t drawn_ = 0;
  Matrix<double> sums_;  ///< [ladder, parameter]
  std::vector<double> weights_;
  Patterns states_;
};

}  // namespace crowdspin::maxent
