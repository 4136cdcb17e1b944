#pragma once

#include "crowdspin/cooperation/sweeps.hpp"
#include "crowdspin/cooperation/threshold_search.hpp"

namespace crowdspin::cooperation {

/// What placed members are to bring about. As defectors they prevent a burst at every temperature
/// below the ceiling. As committed cooperators they set one off at one temperature.
struct Aim {
  Ensemble group;
  std::uint64_t steps;
  std::optional<double> commit_temperature = {};
  std::vector<network::Node> defectors = {};  ///< Beside committed cooperators.

  [[nodiscard]] bool commits() const { return commit_temperature.has_value(); }
  /// The nodes that have a role already, and cannot be placed.
  [[nodiscard]] const std::vector<network::Node>& spared() const {
    return commits() ? defectors : group.traits().committed;
  }
  [[nodiscard]] std::size_t candidates() const { return group.network().nodes() - spared().size(); }

  /// The sweep that judges a placement.
  [[nodiscard]] SweepPlan plan(Placement placement) const;
  /// For a committed placement, all is mirrored: the peak is the share that does not cooperate, and
  /// a `fizzle` means that the aim is met.
  [[nodiscard]] ThresholdSearch::Trial judge(const SweepSummary& summary) const;
};

/// Members who are placed one after another by a rule, or in the order of a list.
struct Lineup {
  Aim aim;
  Placement::Rule rule;
  std::vector<network::Node> order = {};

  [[nodiscard]] Placement first(std::size_t count) const;
};

/// How many of each lineup meet its aim. Each round of trials is a stage.
std::vector<ThresholdSearch> search_thresholds(const std::vector<Lineup>& lineups,
                                               const Batches& batches, tasks::Executor& executor);
/// The stages that it needs if every trial is decided.
std::vector<tasks::Stage> threshold_stages(const std::vector<Lineup>& lineups,
                                           const Batches& batches);

}  // namespace crowdspin::cooperation
