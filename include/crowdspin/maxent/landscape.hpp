#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/maxent/model.hpp"

namespace crowdspin::maxent {

/// The most spins for which basins and barriers come from all states.
inline constexpr std::size_t max_exact_basin_spins = 22;

/// How often the samples pass from one basin straight into another.
struct Passage {
  std::size_t to;
  std::size_t count;
};

/// A metastable state: strictly lower than every state that is one flip away.
struct Minimum {
  std::vector<std::uint64_t> state;
  double energy = 0;
  double probability = 0;     ///< At T = 1; NaN beyond max_exact_spins.
  double steepest_basin = 0;  ///< The share of all states whose steepest descent ends here.
  double random_basin = 0;    ///< The odds of ending here by random downhill flips from any state.
  double occupancy = 0;       ///< The share of the samples whose steepest descent ends here.

  // `follow_samples` gives these.
  std::size_t visits = 0;   ///< Unbroken runs of samples in its basin.
  double dwell_time = NAN;  ///< Their mean length.
  std::vector<Passage> passages = {};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(state, energy, probability, steepest_basin, random_basin, occupancy, visits, dwell_time,
            passages);
  }
};

/// A fork of the disconnectivity graph: the lowest energy at which two valleys connect. Each is
/// named by its deepest minimum.
struct Saddle {
  std::size_t deeper;
  std::size_t shallower;
  double energy;
};

struct Landscape {
  static constexpr std::int32_t no_basin = -1;

  std::vector<Minimum> minima;  ///< Deepest first.
  std::vector<Saddle> saddles;  ///< Lowest first.
  /// An index into `minima`, or `no_basin` where the descent ends on a plateau.
  std::vector<std::int32_t> basin_of_pattern;
  /// False beyond max_exact_spins, where minima are found by descents and some may be missed.
  bool all_minima = true;
  /// False beyond max_exact_basin_spins. Basins then come from random starts, and saddles are
  /// upper bounds that join only the most occupied minima and the deepest.
  bool exact_basins = true;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(minima, saddles, basin_of_pattern, all_minima, exact_basins);
  }
};

class Terrain;

/// An exploration that can be paused. The model and the patterns must outlive it.
class Explorer {
 public:
  Explorer(const Model& model, const Patterns& patterns, const RandomKey& key)
      : model_(model), patterns_(patterns), key_(key), ends_(model.spins) {}

  /// Does a slice of the work. False once all is done.
  bool advance();
  [[nodiscard]] const Landscape& result() const { return landscape_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(landscape_, phase_, ends_, end_of_descent_);
  }

 private:
  enum class Phase : std::uint8_t { descents, basins, saddles, weights, done };

  /// Each of these works on one of the first three phases, and returns whether that is done.
  bool explore_all_states();
  bool explore_by_descents();
  bool descend();
  void collect_minima();
  void measure_occupancy();
  void weigh_minima();

  const Model& model_;
  const Patterns& patterns_;
  RandomKey key_;
  Landscape landscape_;
  Phase phase_ = Phase::descents;
  std::shared_ptr<const Terrain> terrain_;  ///< Too large to save, so made again after a stop.
  Patterns ends_;
  /// The steepest descents from random states, the random ones, and those from the patterns.
  std::vector<std::int32_t> end_of_descent_;
};

/// Adds the visits and passages of the spins whose patterns were explored. A sample that is left
/// out or ends on a plateau breaks a visit.
void follow_samples(Landscape& landscape, const Spins& spins);

/// The places of the minima in whose basins samples lie, the most occupied first.
std::vector<std::size_t> visited_minima(std::span<const Minimum> minima);

/// A whole exploration without pauses.
Landscape explore_landscape(const Model& model, const Patterns& patterns, const RandomKey& key);

}  // namespace crowdspin::maxent
