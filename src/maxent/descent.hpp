#pragma once

#include <vector>

#include "crowdspin/core/random.hpp"
#include "maxent/pattern_sums.hpp"

namespace crowdspin::maxent {

/// Energies closer than this are equal, so that a fit's rounding cannot make or break a minimum.
inline constexpr double energy_tie = 1e-7;

/// A state that moves by single flips.
class Walker {
 public:
  Walker(const LocalFields& local, std::size_t spins, State start);

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] double energy() const { return energy_; }
  [[nodiscard]] bool at_strict_minimum() const;

  /// Among equally steep flips, takes the first spin's.
  void descend_steepest();
  void descend_randomly(Random& random);
  /// Goes to `goal` by always making the cheapest flip that is still needed. Returns the highest
  /// energy on the way.
  double walk_to(State goal);

 private:
  [[nodiscard]] double rise(std::size_t spin) const {
    return 2 * signs_[spin] * fields_[spin] + potential_rises_[signs_[spin] > 0 ? 1 : 0];
  }
  void step(std::size_t spin);

  const LocalFields& local_;
  std::vector<std::uint64_t> state_;
  std::vector<double> signs_;
  std::vector<double> fields_;
  std::array<double, 2> potential_rises_;
  double energy_;
};

}  // namespace crowdspin::maxent
