#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "crowdspin/network/network.hpp"

// The asymmetric Ising model of Bruggeman, Weenink and Mak, "Intergroup violence in bursts or
// fizzles". Equation numbers in this module are that paper's.

namespace crowdspin::cooperation {

/// A member's behaviour S is C while it cooperates and -D while it defects.
struct Values {
  double cooperate = 1;
  double defect = 0.5;

  /// S0.
  [[nodiscard]] double bias() const { return (cooperate - defect) / 2; }
  /// Delta.
  [[nodiscard]] double offset() const { return (cooperate + defect) / 2; }
  /// p_c = S0 / Delta, the largest share of defectors with which the mean field bursts.
  [[nodiscard]] double critical_share() const { return bias() / offset(); }
};

enum class EnergyScale : std::uint8_t {
  local,  ///< Eq. 5: a member weighs those whom it senses.
  total   ///< Eq. 1: also those who sense it.
};

struct Model {
  Values values;
  EnergyScale scale = EnergyScale::local;

  /// The sum of a member's couplings in a clique.
  [[nodiscard]] double coupling() const { return scale == EnergyScale::total ? 2 : 1; }

  /// Delta^2 (1 - p), doubled on the total scale. Above it the mean field has no order, so
  /// cooperation there is noise and no burst.
  [[nodiscard]] double burst_ceiling(double defector_share) const {
    return coupling() * values.offset() * values.offset() * (1 - defector_share);
  }
};

/// What sets members apart. Each vector of numbers has one for every node, or is empty.
struct Traits {
  std::vector<double> bias;     ///< S0_i, larger for a leader.
  std::vector<double> norm;     ///< h_i, which adds -h_i S_i to H.
  std::vector<double> turmoil;  ///< Multiplies T.
  /// Those who always cooperate. Like defectors, they are no conditional cooperators.
  std::vector<network::Node> committed = {};

  [[nodiscard]] bool empty() const {
    return bias.empty() && norm.empty() && turmoil.empty() && committed.empty();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(bias, norm, turmoil, committed);
  }
};

/// The share of conditional cooperators who must cooperate, on average, for a burst.
inline constexpr double burst_share = 0.5;

/// Turmoil that moves in a straight line from a run's first step to its last.
struct Ramp {
  double first = 1;
  double last = 1;
  std::uint64_t steps = 1;

  [[nodiscard]] double slope() const {
    return steps > 1 ? (last - first) / static_cast<double>(steps - 1) : 0;
  }
  /// For the step that follows `done` steps.
  [[nodiscard]] double at(std::uint64_t done) const {
    return first + slope() * static_cast<double>(done);
  }
};

}  // namespace crowdspin::cooperation
