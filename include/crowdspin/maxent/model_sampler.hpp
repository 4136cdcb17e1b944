#pragma once

#include <vector>

#include "crowdspin/maxent/ladder.hpp"

namespace crowdspin::maxent {

/// Draws a model's states at T = 1, from independent ladders. Half of the rungs are at T = 1. The
/// hotter ones carry chains between valleys, and show the states that are too rare to be drawn at
/// T = 1. Half of the ladders start from the data and half from random states, so that a valley
/// which chains cannot enter or leave shows as disagreement among them.
class ModelSampler {
 public:
  static constexpr std::size_t ladders = 16;
  static constexpr double least_coldness = 0.3;  ///< 1 / T on the hottest rung.
  static constexpr std::size_t records = 8;
  static constexpr std::size_t batch_size = ladders * Chains::count * records;

  ModelSampler(const Patterns& data, const RandomKey& key);

  /// Call it before the first sweep, and whenever the model has changed.
  void begin(const Model& model);
  void sweep(const SamplerModel& model, std::size_t sweeps);

  /// Adds the present state of each chain at T = 1.
  void add_cold_states(Patterns& patterns) const;

  /// What a ladder has passed through, on one rung after another and record by record.
  struct Records {
    std::vector<std::uint64_t> states;
    std::vector<double> energies;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(states, energies);
    }
  };
  /// Each ladder's next `batches` times `records` states on every rung.
  std::vector<Records> draw(const SamplerModel& model, std::size_t batches);
  /// Those states, counted by their weights at T = 1. Of the states that weigh less than
  /// `negligible` times a state of T = 1, a few stand for all.
  [[nodiscard]] Patterns weigh(const Records& drawn, double negligible) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(ladders_, energy_sums_, recorded_);
  }

 private:
  /// ln Z(T) - ln Z(1) of each rung.
  [[nodiscard]] std::vector<double> log_partitions() const;

  std::size_t spins_;
  std::vector<Ladder> ladders_;
  std::vector<double> energy_sums_;  ///< Of each rung.
  double recorded_ = 0;
};

}  // namespace crowdspin::maxent
