#pragma once

#include "crowdspin/cooperation/aim.hpp"

namespace crowdspin::cooperation {

using NodeSet = std::vector<network::Node>;  ///< Ascending.

struct BestSet {
  NodeSet members;  ///< The smallest set that surely met the aim.
                    /// For each size that was tried, the verdict on its best set.
  std::map<std::size_t, ThresholdSearch::Trial> trials;
  bool exhaustive = false;  ///< Every set with one member less was tried.
};

/// Looks for a smaller set than `start`, which is known to meet the aim. At each size, candidates
/// race each other in short sweeps. The winner is then judged by a sweep on fresh random numbers,
/// in these `batches`.
BestSet find_best_set(const Aim& aim, NodeSet start, ThresholdSearch::Trial of_start,
                      const Batches& batches, tasks::Executor& executor);

/// Stands for all of its stages in a plan.
tasks::Stage best_set_stage(const Aim& aim);

}  // namespace crowdspin::cooperation
