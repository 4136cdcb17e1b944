#pragma once

#include "crowdspin/cooperation/clique.hpp"
#include "crowdspin/cooperation/splitting_run.hpp"

namespace crowdspin::cooperation {

// The most conditional cooperators for which the wait is solved.
inline constexpr std::size_t most_solved_members = 12;
inline constexpr std::size_t most_solved_clique = 1000;

/// What `SplittingRun` estimates, without sampling.
struct ExactWait {
  double mean = 0;              ///< Infinite beyond the `longest_wait`.
  std::vector<double> chances;  ///< Of a burst by each horizon.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(mean, chances);
  }
};

/// On all states of the group.
ExactWait solve_wait(const Group& group, const WaitPlan& plan);
/// On the numbers of cooperators.
ExactWait solve_wait(const Clique& clique, const WaitPlan& plan);

}  // namespace crowdspin::cooperation
