#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/cooperation/group.hpp"
#include "crowdspin/core/random.hpp"

namespace crowdspin::cooperation {

inline constexpr std::size_t max_lanes = 64;
/// Steps are taken in stretches so short that their sums fit in 16 bits.
inline constexpr std::size_t max_stretch = 240;

template <class T>
using PerLane = std::array<T, max_lanes>;

/// What happened in a stretch of steps. Counts of cooperators are relative to its start.
struct Stretch {
  std::array<std::uint64_t, max_stretch> before;  ///< The picked member's spins, at each step.
  std::array<std::uint64_t, max_stretch> after;
  PerLane<std::int16_t> change;
  PerLane<std::int16_t> peak;
  PerLane<std::int16_t> area;  ///< The sum of the counts after each step.
  PerLane<std::int16_t> flips;
};

/// Up to 64 Metropolis chains on one group, from all-defect. A member's spins in all chains are
/// the bits of one word, and all chains pick the same member at each step. Each is an exact
/// Metropolis chain, but they are not independent of each other.
struct Chains {
  /// With `share_noise` the lanes also share the random number that accepts a flip, which is
  /// faster, and suits lanes of different temperatures.
  Chains(const Group& of, std::span<const double> lane_temperatures, bool share_noise,
         const RandomKey& key);

  /// Takes at most `max_stretch` steps. `ramp` multiplies the temperatures.
  void step(std::size_t steps, const Ramp& ramp, Stretch& stretch);

  /// H in each lane.
  [[nodiscard]] PerLane<double> energies() const;
  /// Adds each member's spins to its counters.
  void count_spins(std::span<PerLane<std::uint8_t>> counters) const;

  /// How many steps take some tens of milliseconds.
  [[nodiscard]] std::uint64_t slice() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(done, spins, cooperators, picks, noise);
  }

  const Group* group;
  std::size_t lanes;
  bool shared_noise;
  PerLane<float> temperatures{};

  std::uint64_t done = 0;
  std::vector<std::uint64_t> spins;  ///< One word more than members, for the rows' padding.
  PerLane<std::int32_t> cooperators{};
  Random picks;
  std::array<std::array<std::uint32_t, 16>, 4> noise{};  ///< 16 streams of xoshiro128++.
};

/// A rough time for one step of all lanes, for estimates and slices.
double seconds_per_step(double nodes, double stored_arcs);

}  // namespace crowdspin::cooperation
