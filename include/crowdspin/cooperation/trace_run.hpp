#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "crowdspin/cooperation/chains.hpp"
#include "crowdspin/cooperation/clique_evolution.hpp"
#include "crowdspin/core/matrix.hpp"

namespace crowdspin::cooperation {

/// Turmoil from the step that follows `done` steps, until the next change.
struct TurmoilChange {
  std::uint64_t done;
  double temperature;
};

/// What to follow over time.
struct TracePlan {
  Ramp ramp;
  std::size_t points = 1;  ///< Evenly spaced moments after the start; at most the steps.
  double goal_share = 1;   ///< A burst has come when this share of the members cooperates at once.
  /// If there are any, the ramp is level at the highest of them, and they take its place. They
  /// ascend from 0 steps done.
  std::vector<TurmoilChange> changes = {};
  bool join_order = false;

  /// The turmoil in force after `done` steps, and up to which step it is.
  [[nodiscard]] std::pair<Ramp, std::uint64_t> turmoil_after(std::uint64_t done) const;
  /// That of a step, counted from 1.
  [[nodiscard]] double temperature_of(std::uint64_t step) const {
    return turmoil_after(step - 1).first.at(step - 1);
  }
  [[nodiscard]] bool is_steady() const { return changes.empty() && ramp.slope() == 0; }
  /// The steps done at a moment. Moment 0 is the start, and moment `points` the end.
  [[nodiscard]] std::uint64_t step_at(std::size_t moment) const;
  [[nodiscard]] std::size_t goal(std::size_t members) const;
};

struct TraceTally {
  std::vector<double> cooperation;  ///< The mean of N_C / n at each moment.
  std::vector<float> example;       ///< The same for the first replica alone.
  std::vector<double> burst_step;   ///< For each replica; NaN if it never burst.
  /// For each node, the sum of its places in the order of joining, over the replicas that burst.
  /// A place is at least 1, so 0 marks a node that could not join.
  std::vector<double> join_ranks;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(cooperation, example, burst_step, join_ranks);
  }
};

/// A batch of at most 64 replicas.
///
/// Members join in the order of their last switch to cooperation before the burst. Those who still
/// defect then share the last places.
class TraceRun {
 public:
  TraceRun(const Group& group, const TracePlan& plan, std::size_t replicas, const RandomKey& key);

  [[nodiscard]] bool finished() const { return chains_.done == plan_.ramp.steps; }
  [[nodiscard]] std::uint64_t steps_done() const { return chains_.done; }
  void advance();
  [[nodiscard]] const TraceTally& tally() const { return tally_; }
  [[nodiscard]] const Chains& chains() const { return chains_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(chains_, tally_, joined_);
  }

 private:
  void record_moment();
  void find_bursts(const Stretch& stretch, std::size_t steps);
  /// In these lanes, up to step `end` of a stretch that began after `first` steps.
  void note_switches(const Stretch& stretch, std::size_t first, std::size_t end,
                     std::uint64_t lanes);
  void rank_members(std::size_t lane);

  TracePlan plan_;
  Chains chains_;
  TraceTally tally_;
  /// [member, lane]: the step since which it cooperates, or `not_joined`.
  Matrix<std::uint64_t> joined_;
};

struct ExactTraceTally {
  std::vector<double> cooperation{0};
  std::vector<double> burst_chance{0};  ///< That the burst has come by each moment.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(cooperation, burst_chance);
  }
};

/// What `TraceRun` estimates, without sampling.
class ExactTrace {
 public:
  ExactTrace(const Clique& clique, const TracePlan& plan);

  [[nodiscard]] bool finished() const { return tally_.cooperation.size() > plan_.points; }
  [[nodiscard]] std::uint64_t steps_done() const {
    return std::min(free_.steps_done(), absorbed_.steps_done());
  }
  void advance();
  [[nodiscard]] const ExactTraceTally& tally() const { return tally_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(free_, absorbed_, tally_);
  }

 private:
  Clique clique_;
  TracePlan plan_;
  CliqueEvolution free_;
  CliqueEvolution absorbed_;
  ExactTraceTally tally_;
};

}  // namespace crowdspin::cooperation
