#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/cooperation/chains.hpp"

namespace crowdspin::cooperation {

/// Means over a part of a run, at one temperature.
struct Averages {
  double cooperation = 0;  ///< N_C / n after every step.
  double acceptance = 0;   ///< Flips for each step.
  double sampled = 0;      ///< N_C / n in the snapshots, as are the following.
  double sampled_square = 0;
  double energy = 0;  ///< H / n.
};

/// The mean over a run's second half, and for its errors, what it would be had that half begun
/// with a collapse or with a burst.
template <class T>
struct Halves {
  T measured{};
  T collapsed{};  ///< From all-defect, so this is the run's first half.
  T burst{};      ///< From all-cooperate, as far as a short probe after the run shows it.
};

/// How often a node cooperated in the snapshots of a batch's replicas.
struct NodeTally {
  static constexpr double always = 255;

  std::uint16_t measured;  ///< A count.
  std::uint8_t collapsed;  ///< Rough shares, from 0 to `always`.
  std::uint8_t burst;
};

/// One batch's result for a block of temperatures.
struct SweepTally {
  double member_share = 0;  ///< Conditional cooperators / n.
  double snapshots = 1;     ///< In the second half of one replica.
  std::vector<Halves<Averages>> averages;
  std::vector<NodeTally> by_node;      ///< [temperature, node], if asked for.
  std::vector<network::Node> members;  ///< With it, the conditional cooperators.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(member_share, snapshots, averages, by_node, members);
  }
};

/// A batch of replicas at a block of temperatures, at most `max_lanes` chains in all.
class SweepRun {
 public:
  SweepRun(const Group& group, std::span<const double> temperatures, std::size_t replicas,
           std::uint64_t steps, bool by_node, const RandomKey& key);

  [[nodiscard]] bool finished() const { return chains_.done == windows_.back().end; }
  /// Those of the probe included.
  [[nodiscard]] std::uint64_t steps_done() const { return chains_.done; }
  /// Runs for a moment. The result does not depend on where it is saved and restored.
  void advance();
  [[nodiscard]] SweepTally tally() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(chains_);
    for (Window& window : windows_) archive(window);
  }

 private:
  /// The sums over the steps from `first` to `end`.
  struct Window {
    Window() = default;
    Window(std::uint64_t from, std::uint64_t to, const Chains& chains, bool by_node);

    [[nodiscard]] std::uint64_t steps() const { return end - first; }
    [[nodiscard]] std::uint64_t next_snapshot() const;
    void take_snapshot(const Chains& chains);

    template <class Archive>
    void serialize(Archive& archive) {
      archive(sums, snapshots, spin_counts);
    }

    std::uint64_t first = 0;
    std::uint64_t end = 0;
    std::uint64_t snapshot_gap = 0;
    std::uint64_t snapshots = 0;
    PerLane<Averages> sums{};
    std::vector<SpinCounts> spin_counts;
  };

  [[nodiscard]] Averages averages(const Window& window, std::size_t temperature) const;
  [[nodiscard]] std::vector<NodeTally> tally_nodes() const;

  Chains chains_;
  bool by_node_;
  std::array<Window, 4> windows_;  ///< The halves of the run, then those of the probe.
};

}  // namespace crowdspin::cooperation
