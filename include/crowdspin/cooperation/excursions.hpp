#pragma once

#include <optional>
#include <span>
#include <vector>

#include "crowdspin/cooperation/walkers.hpp"

namespace crowdspin::cooperation {

/// With fewer flips than this in a sweep, a state is a home of its own.
inline constexpr double resting_flips = 0.1;

/// Where a group lingers: the states within `radius` flips of `centre`. All-defect is such a home,
/// and so is a cluster that cooperates on its own.
struct Home {
  std::vector<std::uint64_t> centre;
  std::size_t radius = 0;

  [[nodiscard]] bool holds(State state) const { return distance(state, centre) <= radius; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(centre, radius);
  }
};

/// Where one plain run went.
struct Arrival {
  double steps = 0;
  std::optional<std::size_t> home = {};  ///< None if it reached the goal.
  Walkers residents = {};                ///< If the home is new, a sample of its states.
};

/// Runs from `start` to the goal or into one of the `homes`. If it finds neither in `patience`
/// sweeps, the place where it lingers is added to them.
Arrival settle(WalkerLanes& lanes, State start, std::size_t goal, std::vector<Home>& homes,
               std::size_t patience = 128);

/// The ways out of one home, until the next arrival in any home or at the goal.
///
/// Weighted walkers are sorted into bins by their distance from home. Those in unlikely bins are
/// split and those in likely bins thinned out, which leaves every mean unbiased. Within a few flips
/// of a home of one state they do not wait for a flip, but branch into all flips at their exact
/// chances, so no flip is too rare.
class Excursions {
 public:
  Excursions() = default;
  /// `crowd` is the most walkers in a bin.
  Excursions(std::size_t home, Walkers residents, std::size_t goal, std::size_t crowd);

  [[nodiscard]] bool finished() const { return near_.size() + far_.size() == 0; }
  /// Moves each walker once. Returns the cost, in steps of the kernel.
  double advance(WalkerLanes& lanes, std::span<const Home> homes, Random& random);
  /// The mean steps from home to the farthest bin that any walker reached.
  [[nodiscard]] double steps_to_frontier() const { return time / passed_.back(); }
  void arrive(std::size_t home, double weight);

  template <class Archive>
  void serialize(Archive& archive) {
    archive(time, to_goal, to_home, strays, home_, goal_, crowd_, round_, passed_, near_, far_);
  }

  double time = 0;  ///< The mean steps of an excursion. The rest are its outcomes' chances.
  double to_goal = 0;
  std::vector<double> to_home;
  Walkers strays;  ///< Those that linger outside all homes that were known.

 private:
  void branch(WalkerLanes& lanes, Random& random, Walkers& moved);
  void walk(WalkerLanes& lanes, Walkers& moved);
  void resample(const Walkers& moved, std::span<const Home> homes, double crowded_rounds,
                Random& random);

  std::size_t home_ = 0;
  std::size_t goal_ = 0;
  std::size_t crowd_ = 0;
  std::size_t round_ = 0;
  std::vector<double> passed_{1};  ///< The weight in each bin, summed over the rounds.
  Walkers near_;                   ///< Those that branch.
  Walkers far_;
};

}  // namespace crowdspin::cooperation
