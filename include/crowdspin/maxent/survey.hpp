#pragma once

#include "crowdspin/maxent/model_sampler.hpp"

namespace crowdspin::maxent {

/// Of a model at T = 1, in nats. The standard errors are zero where the values are exact.
struct Normalization {
  double log_partition = 0;
  double log_partition_error = 0;
  double entropy = 0;
  double entropy_error = 0;
};

/// Up to max_exact_spins.
Normalization exact_normalization(const Model& model);

/// What sampling tells of a model.
struct Findings {
  Normalization normalization;
  std::vector<double> up_count;  ///< The probability of 0, 1, ... N spins up.
  Spins draws;                   ///< States at T = 1, in random order.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(normalization, up_count, draws);
  }
};

/// Samples a model of any size, with pauses. A short pilot finds where its states lie, so the
/// findings depend on the model and the key alone.
class Survey {
 public:
  /// The chains visit `visits` states, of which `draws` are kept. The fewer are kept, the nearer
  /// they are to independent.
  Survey(Model model, std::size_t visits, std::size_t draws, const RandomKey& key);

  /// Does a slice of the work. False once all is done.
  bool advance();
  [[nodiscard]] const Findings& result() const { return findings_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(sampler_, phase_, findings_);
  }

 private:
  enum class Phase : std::uint8_t { start, pilot, main, done };

  [[nodiscard]] Spins draw(std::size_t count) const;
  [[nodiscard]] Normalization normalization() const;

  Model model_;
  std::size_t visits_;
  std::size_t draws_;
  RandomKey key_;
  ModelSampler sampler_;
  Phase phase_ = Phase::start;
  Findings findings_;
};

/// A whole survey without pauses.
Findings survey(const Model& model, std::size_t visits, std::size_t draws, const RandomKey& key);

/// ln Z of the second model less that of the first, from states drawn from each. For models that
/// are alike, this is far more precise than the difference of their own estimates.
double log_partition_ratio(const Model& first, const Patterns& of_first, const Model& second,
                           const Patterns& of_second);

/// Rough costs on one core, for planning.
double survey_seconds(std::size_t spins, double visits);
double survey_bytes(std::size_t spins, double visits);

}  // namespace crowdspin::maxent
