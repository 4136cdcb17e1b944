#pragma once

#include <span>
#include <vector>

#include "crowdspin/cooperation/excursions.hpp"
#include "crowdspin/cooperation/jump_chain.hpp"
#include "crowdspin/cooperation/trace_run.hpp"

namespace crowdspin::cooperation {

/// The wait for a burst at one temperature.
struct WaitPlan {
  double temperature;
  double goal_share;             ///< As in TracePlan.
  std::vector<double> horizons;  ///< Whole numbers of steps, ascending.
};

/// One independent estimate of it: plain runs at first, and splitting for those that outlast them.
struct WaitTally {
  double early_steps = 0;    ///< The mean steps of the plain runs, each up to its burst.
  double survival = 0;       ///< The share that did not burst.
  double later_steps = 0;    ///< Their mean further wait. Infinite if no member can cooperate.
  bool complete = true;      ///< Otherwise the further wait is at least as long.
  double lasting_share = 0;  ///< Of the members, who still cooperate a while after all did.
  /// Roughly how much of that wait's noise is that of a rate, and not of the journeys drawn.
  double rate_share = 1;
  double cost = 0;  ///< In steps of the kernel.
  // For each horizon.
  std::vector<double> seen;      ///< The share of the plain runs that had burst.
  std::vector<double> later;     ///< The chance that one that outlasted them bursts by then.
  std::vector<double> modelled;  ///< The chance by splitting alone, for where few are seen.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(early_steps, survival, later_steps, complete, lasting_share, rate_share, cost, seen,
            later, modelled);
  }
};

/// The group moves from home to home, and `Excursions` give the rates. Homes are found as they are
/// needed: a journey solves the chain of those that are known for its mean time, draws the stray by
/// which it leaves them, and goes on from where that settles, until it draws the goal.
class SplittingRun {
 public:
  SplittingRun(const Group& group, WaitPlan plan, const RandomKey& key);

  /// A rough time for a whole run that finds one home.
  static double seconds(double nodes, double seconds_of_plain_run);

  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] std::uint64_t steps_done() const { return plain_.steps_done(); }
  void advance();
  [[nodiscard]] WaitTally tally() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(plain_, lanes_.chains, random_, homes_, ways_, at_, journey_, journeys_, cost_, walked_,
            drawn_, finished_);
  }

 private:
  [[nodiscard]] double lasting_share() const;
  void leave_plain_runs();
  void travel();
  void follow_stray(std::size_t from);
  [[nodiscard]] JumpChain chain(bool with_strays) const;

  WaitPlan plan_;
  std::size_t goal_;
  TraceRun plain_;
  WalkerLanes lanes_;
  Random random_;
  std::vector<Home> homes_;
  /// ways_[h + 1] leave home h. The strays of ways_[0] are the plain runs that did not burst.
  std::vector<Excursions> ways_;
  std::size_t at_ = 0;  ///< The present journey's place in `ways_`.
  double journey_ = 0;  ///< Its steps so far.
  std::vector<double> journeys_;
  double cost_ = 0;
  double walked_ = 0;   ///< The steps of the first journey that were taken one by one.
  bool drawn_ = false;  ///< Whether journeys hang on the strays that they draw.
  bool finished_;
};

}  // namespace crowdspin::cooperation
