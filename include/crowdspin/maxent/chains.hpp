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

  std::size_t spins;
  std::vector<float> fields;
  Matrix<float> couplings;
  std::vector<float> potential;  ///< Halved; empty in a pairwise model.
  std::vector<float> rises;      ///< Of that, from each number of up spins to the next.
};

/// What one chain samples: exp(-E / temperature - cost), where the cost holds the number of up
/// spins near the range from `fewest` to `most`.
struct Ensemble {
  double temperature = 1;
  double fewest = 0;
  double most = 0;
  double stiffness = 0;

  [[nodiscard]] double cost(double up_spins) const {
    const double excess = up_spins - std::clamp(up_spins, fewest, most);
    return stiffness * excess * excess / 2;
  }
};

/// Heat-bath Markov chains in vector lanes, each with its own ensemble and random numbers.
class Chains {
 public:
  static constexpr std::size_t count = 64;
  struct alignas(64) Lanes : std::array<float, count> {};

  struct Ensembles {
    Lanes slopes;  ///< -2 / T
    Lanes fewest;
    Lanes most;
    Lanes half_stiffness;
  };

  /// The heat-bath probabilities at T = 1 of the moves that change the number of up spins.
  struct Exits {
    Lanes raising;   ///< Summed over the down spins.
    Lanes lowering;  ///< Summed over the up spins.
    Lanes mirroring;
  };

  Chains() = default;
  /// From random states. Set each chain's ensemble before the first sweep.
  Chains(std::size_t spins, const RandomKey& key);

  /// Restarts each chain from a sample of these patterns.
  void start_from(const Patterns& patterns);
  void set_ensemble(std::size_t chain, const Ensemble& ensemble);

  /// Updates every spin and then all together, and returns each chain's change of energy.
  std::array<float, count> sweep(const SamplerModel& model);
  /// As the last sweep left it.
  [[nodiscard]] double up_spins(std::size_t chain) const { return up_spins_[chain]; }
  /// From the states that the last sweep left.
  [[nodiscard]] Exits exits(const SamplerModel& model) const;
  /// [chain, word]
  [[nodiscard]] Matrix<std::uint64_t> states() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(spins_, signs_, up_spins_, ensembles_, random_);
  }

 private:
  std::size_t spins_ = 0;
  std::vector<Lanes> signs_;
  Lanes up_spins_{};
  Ensembles ensembles_{};
  Random random_;
};

}  // namespace crowdspin::maxent
