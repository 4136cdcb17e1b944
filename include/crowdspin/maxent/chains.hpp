#pragma once

#include <array>
#include <span>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/maxent/model.hpp"

namespace crowdspin::maxent {

/// A model in the form that the sampler reads: single precision, and an even number of spins.
struct SamplerModel {
  explicit SamplerModel(const Model& model);

  std::vector<float> fields;
  Matrix<float> couplings;
  std::vector<float> potential;  ///< Halved; empty in a pairwise model.
  std::vector<float> rises;      ///< Of that, from each number of up spins to the next.
};

/// Heat-bath Markov chains in vector lanes, each with its own temperature and random numbers.
class Chains {
 public:
  static constexpr std::size_t count = 64;
  struct alignas(64) Lanes : std::array<float, count> {};

  Chains() = default;
  /// From random states, at T = 1.
  Chains(std::size_t spins, const RandomKey& key);

  /// Restarts each chain from a sample of these patterns.
  void start_from(const Patterns& patterns);
  void set_state(std::size_t chain, State state);
  void set_temperature(std::size_t chain, double temperature);

  /// Updates every spin and then all together, and returns each chain's change of energy.
  std::array<float, count> sweep(const SamplerModel& model);
  /// [chain, word]
  [[nodiscard]] Matrix<std::uint64_t> states() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(spins_, signs_, slopes_, random_);
  }

 private:
  std::size_t spins_ = 0;
  std::vector<Lanes> signs_;
  Lanes slopes_{};  ///< -2 / T
  Random random_;
};

}  // namespace crowdspin::maxent
