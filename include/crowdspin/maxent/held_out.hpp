#pragma once

#include <array>
#include <string_view>

#include "crowdspin/maxent/model.hpp"

namespace crowdspin::maxent {

/// A record cut into blocks of time, of which each fold holds out every fifth. Neighbouring samples
/// are alike, so holding out single ones would reward a model for learning them by heart.
class Folds {
 public:
  static constexpr std::size_t count = 5;
  static constexpr double fewest_samples = 100;

  explicit Folds(const Spins& spins);

  [[nodiscard]] Patterns training(std::size_t fold) const { return gather(fold, false); }
  [[nodiscard]] Patterns held_out(std::size_t fold) const { return gather(fold, true); }
  /// The mean of ln P in each block that the fold holds out.
  [[nodiscard]] std::vector<double> log_likelihoods(std::size_t fold, const Model& model,
                                                    double log_partition) const;

 private:
  [[nodiscard]] Patterns gather(std::size_t fold, bool held) const;

  std::vector<Patterns> blocks_;
};

/// Each spin at its own rate, with half a sample added to each value, and the model's ln Z.
std::pair<Model, double> independent_spins(const Patterns& patterns);

/// From the simplest to the richest.
inline constexpr std::array<std::string_view, 3> model_names{"independent", "pairwise",
                                                             "K-pairwise"};

/// A model's mean ln P in each held-out block.
struct HeldOutScore {
  std::vector<double> blocks;
  double shared_error = 0;  ///< Of its ln Z, against the model before it.
};

struct ModelChoice {
  /// Of each model, over the model before it, with standard errors. The first is NaN.
  std::vector<double> gain;
  std::vector<double> gain_error;
  /// The simplest model that no richer one beats at the 95% level.
  std::size_t chosen = 0;
};

ModelChoice choose_model(std::span<const HeldOutScore> scores);

}  // namespace crowdspin::maxent
