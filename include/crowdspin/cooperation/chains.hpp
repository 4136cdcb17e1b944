#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/cooperation/group.hpp"
#include "crowdspin/core/random.hpp"

namespace crowdspin::cooperation {

inline constexpr std::size_t word_lanes = 64;
inline constexpr std::size_t max_lanes = 2 * word_lanes;
/// Steps are taken in stretches so short that their sums fit in 16 bits.
inline constexpr std::size_t max_stretch = 240;

constexpr std::size_t words_for(std::size_t lanes) { return (lanes + word_lanes - 1) / word_lanes; }

template <class T>
using PerLane = std::array<T, max_lanes>;

using SpinCounts = std::array<std::uint8_t, word_lanes>;

/// What happened in a stretch of steps. Counts of cooperators are relative to its start.
struct Stretch {
  using Spins = std::array<std::uint64_t, max_lanes / word_lanes>;

  std::array<std::uint32_t, max_stretch> picked;  ///< The member of each step.
  std::array<Spins, max_stretch> before;          ///< Those of the picked member, at each step.
  std::array<Spins, max_stretch> after;
  PerLane<std::int16_t> change;
  PerLane<std::int16_t> peak;
  PerLane<std::int16_t> area;  ///< The sum of the counts after each step.
  PerLane<std::int16_t> flips;
};

/// Up to 128 Metropolis chains on one group, from all-defect. A member's spins in all chains are
/// the bits of one or two words, and all chains pick the same member at each step. Each is an exact
/// Metropolis chain, but they are not independent of each other.
struct Chains {
  /// Lane = temperature * replicas + replica. Each replica has its own random numbers to accept
  /// flips by, which all its temperatures use.
  Chains(const Group& of, std::span<const double> levels, std::size_t copies, const RandomKey& key);

  /// Takes at most `max_stretch` steps. `ramp` multiplies the temperatures.
  void step(std::size_t steps, const Ramp& ramp, Stretch& stretch);

  /// Makes every member cooperate in every lane.
  void force_burst();

  /// H in each lane.
  [[nodiscard]] PerLane<double> energies() const;
  /// [member, lane], for 64 lanes: the chance that the member flips if it is picked.
  void flip_chances(std::span<float> chances) const;
  /// Adds the spins to `counters`, which are [member, word] too.
  void count_spins(std::span<SpinCounts> counters) const;

  /// How many steps take some tens of milliseconds.
  [[nodiscard]] std::uint64_t slice() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(done, spins, cooperators, picks, noise);
  }

  const Group* group;
  std::size_t replicas;
  std::size_t lanes;
  PerLane<float> temperatures{};

  std::uint64_t done = 0;
  std::vector<std::uint64_t> spins;  ///< [member, word], and a last member to pad rows with.
  PerLane<std::int32_t> cooperators{};
  Random picks;
  std::array<std::array<std::uint32_t, 16>, 4> noise{};  ///< 16 streams of xoshiro128++.
};

/// A rough time for one step of 64 lanes, for estimates and slices.
double seconds_per_step(double nodes, double stored_arcs);

}  // namespace crowdspin::cooperation
