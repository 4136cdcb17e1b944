#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/cooperation/chains.hpp"
#include "crowdspin/cooperation/clique.hpp"

namespace crowdspin::cooperation {

/// Means over the second half of a run, at one temperature.
struct Averages {
  double cooperation = 0;  ///< N_C / n after every step.
  double acceptance = 0;   ///< Flips for each step.
  double sampled = 0;      ///< N_C / n in the snapshots, as are the following.
  double sampled_square = 0;
  double energy = 0;  ///< H / n.
};

/// One batch's result for a block of temperatures.
struct SweepTally {
  double member_share = 0;  ///< Conditional cooperators / n.
  std::vector<Averages> averages;
  std::vector<float> node_cooperation;  ///< [temperature, node], if asked for.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(member_share, averages, node_cooperation);
  }
};

/// A batch of replicas at a block of temperatures, at most 64 chains in all.
class SweepRun {
 public:
  SweepRun(const Group& group, std::span<const double> temperatures, std::size_t replicas,
           std::uint64_t steps, bool by_node, const RandomKey& key);

  [[nodiscard]] bool finished() const { return chains_.done == steps_; }
  [[nodiscard]] std::uint64_t steps_done() const { return chains_.done; }
  /// Runs for a moment. The result does not depend on where it is saved and restored.
  void advance();
  [[nodiscard]] SweepTally tally() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(chains_, sums_, snapshots_, spin_counts_);
  }

 private:
  void take_snapshot();

  Chains chains_;  ///< Lane = temperature * replicas + replica.
  std::size_t replicas_;
  std::uint64_t steps_;
  bool by_node_;
  std::uint64_t snapshot_gap_;
  PerLane<Averages> sums_{};
  std::uint64_t snapshots_ = 0;
  std::vector<PerLane<std::uint8_t>> spin_counts_;
};

/// What `SweepRun` estimates, without sampling.
class ExactRun {
 public:
  ExactRun(const Clique& clique, double temperature, std::uint64_t steps);

  [[nodiscard]] bool finished() const { return steps_done() == steps_; }
  [[nodiscard]] std::uint64_t steps_done() const { return evolution_.steps_done(); }
  void advance();
  [[nodiscard]] const Averages& tally() const { return averages_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(evolution_, averages_);
  }

 private:
  Clique clique_;
  double temperature_;
  std::uint64_t steps_;
  CliqueEvolution evolution_;
  Averages averages_;
};

/// A whole `ExactRun`.
Averages exact_averages(const Clique& clique, double temperature, std::uint64_t steps);

}  // namespace crowdspin::cooperation
