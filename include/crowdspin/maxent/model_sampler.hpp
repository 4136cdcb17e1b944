#pragma once

#include <vector>

#include "crowdspin/maxent/ladder.hpp"
#include "crowdspin/maxent/strata.hpp"

namespace crowdspin::maxent {

/// Draws a model's states at T = 1, stratum by stratum, from independent ladders.
///
/// A model of correlated spins tends to have a second valley with far more up spins than the data
/// ever show. It matters at a probability of 1e-4, yet free chains neither find it nor leave it. So
/// each ladder has pinned rungs, which springs spread over all numbers of up spins. Its free rungs
/// keep to the data's range, and its hot rungs carry chains between the valleys within that range.
/// Half of the ladders start from the data and half from random states, so that a valley which
/// chains cannot enter or leave shows as disagreement among them.
class ModelSampler {
 public:
  static constexpr std::size_t ladders = 16;
  static constexpr std::size_t pinned_rungs = 24;
  static constexpr std::size_t free_rungs = 24;
  static constexpr std::size_t records = 8;
  /// The states that a batch draws on free rungs.
  static constexpr std::size_t batch_size = ladders * free_rungs * records;

  /// Without any `data`, the free rungs have no bounds.
  ModelSampler(const Patterns& data, const RandomKey& key);

  /// Forgets what was drawn. The next calls of `advance` settle the chains, and draw `batches`.
  void begin(const Model& model, std::size_t batches);
  /// Does a slice of that work, on the same model. False once all is drawn.
  bool advance(const Model& model);

  [[nodiscard]] std::size_t batches() const { return batches_; }
  /// What a ladder has drawn, each state after the last.
  [[nodiscard]] std::span<const std::uint64_t> states(std::size_t ladder) const {
    return drawn_[ladder].states;
  }
  /// Of all ladders, or of all but one.
  [[nodiscard]] Strata strata(std::size_t left_out = ladders) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(ladders_, drawn_, batches_, to_settle_, to_draw_, is_new_);
  }

 private:
  struct Drawn {
    std::vector<std::uint64_t> states;
    Strata strata;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(states, strata);
    }
  };

  /// The number of up spins that a pinned rung should hold.
  [[nodiscard]] double post_of(std::size_t ladder, std::size_t rung) const;
  void settle(std::size_t ladder, const SamplerModel& model, std::size_t batches);
  Drawn draw(std::size_t ladder, const SamplerModel& model, std::size_t batches);

  std::size_t spins_;
  std::vector<Ladder> ladders_;
  std::vector<Drawn> drawn_;
  std::size_t batches_ = 0;
  std::size_t to_settle_ = 0;  ///< Like the next, in batches.
  std::size_t to_draw_ = 0;
  bool is_new_ = true;
};

}  // namespace crowdspin::maxent
