#include "crowdspin/cooperation/sweep_run.hpp"

#include <algorithm>

namespace crowdspin::cooperation {
namespace {

std::vector<double> repeat_each(std::span<const double> values, std::size_t times) {
  std::vector<double> repeated;
  for (const double value : values) repeated.insert(repeated.end(), times, value);
  return repeated;
}

/// A snapshot costs about a step for each member, and its counters are bytes. The gap is odd,
/// because at high T the number of cooperators alternates between even and odd.
std::uint64_t snapshot_gap(std::uint64_t measured_steps, std::size_t members) {
  const std::uint64_t widest =
      std::max<std::uint64_t>({16 * members, measured_steps / 250, max_stretch / 4});
  return (measured_steps / std::max<std::uint64_t>(measured_steps / widest, 1)) | 1;
}

}  // namespace

SweepRun::SweepRun(const Group& group, std::span<const double> temperatures, std::size_t replicas,
                   std::uint64_t steps, bool by_node, const RandomKey& key)
    : chains_(group, repeat_each(temperatures, replicas), replicas == 1, key),
      replicas_(replicas),
      steps_(steps),
      by_node_(by_node),
      snapshot_gap_(snapshot_gap(steps - steps / 2, group.members.size())),
      spin_counts_(by_node ? group.members.size() : 0) {}

void SweepRun::advance() {
  const std::uint64_t half = steps_ / 2;
  const std::uint64_t pause = std::min(steps_, chains_.done + chains_.slice());
  Stretch stretch;
  while (chains_.done < pause) {
    const bool measuring = chains_.done >= half;
    const std::uint64_t snapshot = half + (snapshot_gap_ + 1) / 2 + snapshots_ * snapshot_gap_;
    const std::uint64_t stop = measuring ? std::min(snapshot, steps_) : half;
    const std::size_t steps = std::min<std::uint64_t>(stop - chains_.done, max_stretch);
    chains_.step(steps, Ramp{}, stretch);
    for (std::size_t lane = 0; measuring && lane < chains_.lanes; ++lane) {
      const double start = chains_.cooperators[lane] - stretch.change[lane];
      sums_[lane].cooperation += start * static_cast<double>(steps) + stretch.area[lane];
      sums_[lane].acceptance += stretch.flips[lane];
    }
    if (chains_.done == snapshot) take_snapshot();
  }
}

void SweepRun::take_snapshot() {
  const PerLane<double> energies = chains_.energies();
  for (std::size_t lane = 0; lane < chains_.lanes; ++lane) {
    const double cooperators = chains_.cooperators[lane];
    sums_[lane].sampled += cooperators;
    sums_[lane].sampled_square += cooperators * cooperators;
    sums_[lane].energy += energies[lane];
  }
  chains_.count_spins(spin_counts_);
  ++snapshots_;
}

SweepTally SweepRun::tally() const {
  const Group& group = *chains_.group;
  const auto nodes = static_cast<double>(group.nodes);
  const std::uint64_t measured = steps_ - steps_ / 2;
  const double steps = static_cast<double>(measured) * static_cast<double>(replicas_);
  const auto samples = static_cast<double>(snapshots_ * replicas_);
  const std::size_t temperatures = chains_.lanes / replicas_;

  SweepTally tally{static_cast<double>(group.members.size()) / nodes,
                   std::vector<Averages>(temperatures),
                   std::vector<float>(by_node_ ? temperatures * group.nodes : 0)};
  for (std::size_t lane = 0; lane < chains_.lanes; ++lane) {
    Averages& averages = tally.averages[lane / replicas_];
    averages.cooperation += sums_[lane].cooperation / (steps * nodes);
    averages.acceptance += sums_[lane].acceptance / steps;
    averages.sampled += sums_[lane].sampled / (samples * nodes);
    averages.sampled_square += sums_[lane].sampled_square / (samples * nodes * nodes);
    averages.energy += sums_[lane].energy / (samples * nodes);
    const std::size_t row = lane / replicas_ * group.nodes;
    for (std::size_t member = 0; member < spin_counts_.size(); ++member) {
      tally.node_cooperation[row + group.node_of_member[member]] +=
          static_cast<float>(spin_counts_[member][lane] / samples);
    }
  }
  return tally;
}

ExactRun::ExactRun(const Clique& clique, double temperature, std::uint64_t steps)
    : clique_(clique),
      temperature_(temperature),
      steps_(steps),
      evolution_(clique, {temperature, temperature}) {}

void ExactRun::advance() {
  // At most about a second, but long enough for leaps to pay.
  const std::uint64_t slice = 1 + 1'000'000'000 / (clique_.size + 20);
  const std::uint64_t half = steps_ / 2;
  if (steps_done() < half) {
    evolution_.advance(std::min(slice, half - steps_done()));
    return;
  }
  const std::vector<double> start = evolution_.distribution();
  const std::vector<double> visits = evolution_.advance(std::min(slice, steps_ - steps_done()));
  const auto measured = static_cast<double>(steps_ - half);
  for (std::size_t k = 0; k < visits.size(); ++k) {
    const double weight = visits[k] / measured;
    const double share = static_cast<double>(k) / static_cast<double>(clique_.size);
    averages_.cooperation += weight * share;
    averages_.sampled_square += weight * share * share;
    averages_.energy += weight * clique_.energy(k);
    // A flip's chance depends on the state before its step.
    const double before = weight + (start[k] - evolution_.distribution()[k]) / measured;
    averages_.acceptance +=
        before * (clique_.rise_chance(k, temperature_) + clique_.fall_chance(k, temperature_));
  }
  averages_.sampled = averages_.cooperation;
}

Averages exact_averages(const Clique& clique, double temperature, std::uint64_t steps) {
  ExactRun run(clique, temperature, steps);
  while (!run.finished()) run.advance();
  return run.tally();
}

}  // namespace crowdspin::cooperation
