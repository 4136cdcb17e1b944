#include "crowdspin/cooperation/sweep_run.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace crowdspin::cooperation {
namespace {

/// Long enough for a cooperation that cannot last to die away.
std::uint64_t probe_steps(std::uint64_t steps, std::size_t members) {
  return std::clamp<std::uint64_t>(32 * members, steps / 16, steps / 4 + 1);
}

double at_least_one(std::uint64_t count) {
  return static_cast<double>(std::max<std::uint64_t>(count, 1));
}

Averages mix(Averages rest, const Averages& part, double share) {
  for (const auto field : {&Averages::cooperation, &Averages::acceptance, &Averages::sampled,
                           &Averages::sampled_square, &Averages::energy}) {
    rest.*field = std::lerp(rest.*field, part.*field, share);
  }
  return rest;
}

}  // namespace

SweepRun::Window::Window(std::uint64_t from, std::uint64_t to, const Chains& chains, bool by_node)
    : first(from), end(to) {
  const std::size_t members = chains.group->members.size();
  if (by_node) spin_counts.resize(members * words_for(chains.lanes));
  // A snapshot costs about a step for each member, and its counters are bytes. The gap is odd,
  // because at high T the number of cooperators alternates between even and odd.
  const auto widest = std::max<std::uint64_t>({16 * members, steps() / 250, max_stretch / 4});
  snapshot_gap = (steps() / std::max<std::uint64_t>(steps() / widest, 1)) | 1;
}

std::uint64_t SweepRun::Window::next_snapshot() const {
  return first + (snapshot_gap + 1) / 2 + snapshots * snapshot_gap;
}

void SweepRun::Window::take_snapshot(const Chains& chains) {
  const PerLane<double> energies = chains.energies();
  for (std::size_t lane = 0; lane < chains.lanes; ++lane) {
    const double cooperators = chains.cooperators[lane];
    sums[lane].sampled += cooperators;
    sums[lane].sampled_square += cooperators * cooperators;
    sums[lane].energy += energies[lane];
  }
  chains.count_spins(spin_counts);
  ++snapshots;
}

SweepRun::SweepRun(const Group& group, std::span<const double> temperatures, std::size_t replicas,
                   std::uint64_t steps, bool by_node, const RandomKey& key)
    : chains_(group, temperatures, replicas, key), by_node_(by_node) {
  const std::uint64_t probe = probe_steps(steps, group.members.size());
  windows_ = {{{0, steps / 2, chains_, by_node},
               {steps / 2, steps, chains_, by_node},
               {steps, steps + probe / 2, chains_, false},
               {steps + probe / 2, steps + probe, chains_, by_node}}};
}

void SweepRun::advance() {
  const std::uint64_t pause = chains_.done + chains_.slice();
  Stretch stretch;
  for (Window& window : windows_) {
    while (chains_.done < std::min(pause, window.end)) {
      if (chains_.done == windows_[1].end) chains_.force_burst();
      const std::uint64_t snapshot = window.next_snapshot();
      const std::size_t steps =
          std::min({snapshot, window.end, chains_.done + max_stretch}) - chains_.done;
      chains_.step(steps, Ramp{}, stretch);
      for (std::size_t lane = 0; lane < chains_.lanes; ++lane) {
        const double start = chains_.cooperators[lane] - stretch.change[lane];
        window.sums[lane].cooperation += start * static_cast<double>(steps) + stretch.area[lane];
        window.sums[lane].acceptance += stretch.flips[lane];
      }
      if (chains_.done == snapshot) window.take_snapshot(chains_);
    }
  }
}

Averages SweepRun::averages(const Window& window, std::size_t temperature) const {
  const auto nodes = static_cast<double>(chains_.group->nodes);
  const double steps = at_least_one(window.steps()) * static_cast<double>(chains_.replicas);
  const double samples = at_least_one(window.snapshots * chains_.replicas);
  Averages mean;
  for (const Averages& sum :
       std::span(window.sums).subspan(temperature * chains_.replicas, chains_.replicas)) {
    mean.cooperation += sum.cooperation / (steps * nodes);
    mean.acceptance += sum.acceptance / steps;
    mean.sampled += sum.sampled / (samples * nodes);
    mean.sampled_square += sum.sampled_square / (samples * nodes * nodes);
    mean.energy += sum.energy / (samples * nodes);
  }
  return mean;
}

std::vector<NodeTally> SweepRun::tally_nodes() const {
  const Group& group = *chains_.group;
  const std::size_t temperatures = chains_.lanes / chains_.replicas;
  const auto& [first, second, fading, settled] = windows_;
  std::vector<NodeTally> tallies(temperatures * group.nodes);
  for (std::size_t member = 0; member < group.members.size(); ++member) {
    for (std::size_t t = 0; t < temperatures; ++t) {
      const std::size_t lane = t * chains_.replicas;
      const auto count = [&](const Window& window) {
        const std::uint8_t* lanes = &window.spin_counts[member * words_for(chains_.lanes) +
                                                        lane / word_lanes][lane % word_lanes];
        return std::accumulate(lanes, lanes + chains_.replicas, std::uint16_t{0});
      };
      const auto share = [&](const Window& window) {
        const double samples = at_least_one(window.snapshots * chains_.replicas);
        return static_cast<std::uint8_t>(std::rint(NodeTally::always * count(window) / samples));
      };
      tallies[t * group.nodes + group.node_of_member[member]] = {count(second), share(first),
                                                                 share(settled)};
    }
  }
  return tallies;
}

SweepTally SweepRun::tally() const {
  const Group& group = *chains_.group;
  const auto& [first, second, fading, settled] = windows_;
  SweepTally tally{static_cast<double>(group.members.size()) / static_cast<double>(group.nodes),
                   static_cast<double>(second.snapshots),
                   {},
                   by_node_ ? tally_nodes() : std::vector<NodeTally>(),
                   by_node_ ? group.node_of_member : std::vector<network::Node>()};
  for (std::size_t t = 0; t < chains_.lanes / chains_.replicas; ++t) {
    // The probe's second half stands for all the time that it does not run.
    const Averages burst = mix(averages(settled, t), averages(fading, t),
                               static_cast<double>(fading.steps()) / at_least_one(second.steps()));
    tally.averages.push_back({averages(second, t), averages(first, t), burst});
  }
  return tally;
}

}  // namespace crowdspin::cooperation
