#include "crowdspin/maxent/tempering.hpp"

#include <cmath>

#include "crowdspin/core/statistics.hpp"

namespace crowdspin::maxent {
namespace {

/// Reaches up to a temperature at which chains move freely, and fills the spare lanes by halving
/// the widest gaps.
std::vector<double> ladder_for(std::span<const double> temperatures) {
  constexpr double free_temperature = 3;
  std::vector<double> ladder(temperatures.begin(), temperatures.end());
  if (ladder.back() < free_temperature || ladder.size() == 1) {
    ladder.push_back(std::max(free_temperature, 1.5 * ladder.back()));
  }
  const auto widest_gap = [&] {
    std::size_t widest = 1;
    for (std::size_t i = 2; i < ladder.size(); ++i) {
      if (ladder[i] / ladder[i - 1] > ladder[widest] / ladder[widest - 1]) widest = i;
    }
    return widest;
  };
  for (std::size_t gap = widest_gap();
       ladder.size() % Chains::count != 0 || ladder[gap] > 1.25 * ladder[gap - 1];
       gap = widest_gap()) {
    ladder.insert(ladder.begin() + gap, std::sqrt(ladder[gap] * ladder[gap - 1]));
  }
  return ladder;
}

/// Leaves out replica `skipped`, if there is such a one.
double pooled_variance(std::span<const EnergyStatistics> replicas, std::size_t point,
                       std::size_t skipped) {
  std::vector<double> means;
  std::vector<double> variances;
  for (std::size_t r = 0; r < replicas.size(); ++r) {
    if (r == skipped) continue;
    means.push_back(replicas[r].mean[point]);
    variances.push_back(replicas[r].variance[point]);
  }
  return mean(variances) + variance(means);
}

}  // namespace

Tempering::Tempering(const Model& model, std::span<const double> temperatures, std::size_t sweeps,
                     const RandomKey& key)
    : model_(model), sweeps_(sweeps), random_(key.child("swaps")) {
  const std::vector<double> ladder = ladder_for(temperatures);
  for (std::size_t group = 0; group < ladder.size() / Chains::count; ++group) {
    const Matrix<std::uint64_t> states =
        groups_.emplace_back(model.spins, key.child(group)).states();
    for (std::size_t chain = 0; chain < Chains::count; ++chain) {
      energies_.push_back(model.energy(states.row(chain)));
    }
  }
  for (const double temperature : ladder) {
    rungs_.push_back(
        {temperature, std::ranges::binary_search(temperatures, temperature), rungs_.size()});
    set_temperature(rungs_.back());
  }
}

void Tempering::set_temperature(const Rung& rung) {
  groups_[rung.chain / Chains::count].set_temperature(rung.chain % Chains::count, rung.temperature);
}

void Tempering::swap_neighbours() {
  for (std::size_t i = done_ % 2; i + 1 < rungs_.size(); i += 2) {
    Rung& cold = rungs_[i];
    Rung& hot = rungs_[i + 1];
    const double gain = (1 / cold.temperature - 1 / hot.temperature) *
                        (energies_[cold.chain] - energies_[hot.chain]);
    if (gain < 0 && random_.uniform() >= std::exp(gain)) continue;
    std::swap(cold.chain, hot.chain);
    set_temperature(cold);
    set_temperature(hot);
  }
}

void Tempering::sweep() {
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    const std::array change = groups_[group].sweep(model_);
    for (std::size_t chain = 0; chain < Chains::count; ++chain) {
      energies_[group * Chains::count + chain] += change[chain];
    }
  }
  swap_neighbours();
  const std::size_t unmeasured = sweeps_ / 3;
  if (++done_ <= unmeasured) return;
  const double share = 1 / static_cast<double>(done_ - unmeasured);
  for (Rung& rung : rungs_) {
    const double deviation = energies_[rung.chain] - rung.mean;
    rung.mean += share * deviation;
    rung.squares += (1 - share) * deviation * deviation;
  }
}

bool Tempering::advance() {
  for (int slice = 0; slice < 100 && done_ < sweeps_; ++slice) sweep();
  return done_ < sweeps_;
}

EnergyStatistics Tempering::result() const {
  const std::size_t measured = sweeps_ - sweeps_ / 3;
  EnergyStatistics statistics;
  for (const Rung& rung : rungs_) {
    if (!rung.wanted) continue;
    statistics.mean.push_back(rung.mean);
    statistics.variance.push_back(rung.squares / static_cast<double>(measured));
  }
  return statistics;
}

HeatCapacity pool_replicas(std::span<const double> temperatures,
                           std::span<const EnergyStatistics> replicas) {
  HeatCapacity curve{{temperatures.begin(), temperatures.end()}, {}, {}};
  std::vector<double> jackknife(replicas.size());
  for (std::size_t point = 0; point < temperatures.size(); ++point) {
    const double scale = 1 / (temperatures[point] * temperatures[point]);
    for (std::size_t r = 0; r < replicas.size(); ++r) {
      jackknife[r] = pooled_variance(replicas, point, r);
    }
    curve.capacity.push_back(scale * pooled_variance(replicas, point, replicas.size()));
    curve.error.push_back(scale * static_cast<double>(replicas.size() - 1) *
                          standard_error(jackknife));
  }
  return curve;
}

}  // namespace crowdspin::maxent
