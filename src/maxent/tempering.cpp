#include "crowdspin/maxent/tempering.hpp"

#include <cmath>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::maxent {
namespace {

/// Reaches up to a temperature at which chains move freely, and fills the spare lanes by halving
/// the widest gaps.
std::vector<Ensemble> ladder_for(std::span<const double> temperatures) {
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
  return each(ladder, [](double temperature) { return Ensemble{temperature}; });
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
    : model_(model), sweeps_(sweeps), ladder_(model.spins, ladder_for(temperatures), key) {
  ladder_.measure_energies(model);
  std::size_t rung = 0;
  for (const double temperature : temperatures) {
    while (ladder_.ensemble(rung).temperature < temperature) ++rung;
    points_.push_back({rung});
  }
}

void Tempering::sweep() {
  ladder_.sweep(model_);
  const std::size_t unmeasured = sweeps_ / 3;
  if (++done_ <= unmeasured) return;
  const double share = 1 / static_cast<double>(done_ - unmeasured);
  for (Point& point : points_) {
    const double deviation = ladder_.energy(point.rung) - point.mean;
    point.mean += share * deviation;
    point.squares += (1 - share) * deviation * deviation;
  }
}

bool Tempering::advance() {
  for (int slice = 0; slice < 100 && done_ < sweeps_; ++slice) sweep();
  return done_ < sweeps_;
}

EnergyStatistics Tempering::result() const {
  const std::size_t measured = sweeps_ - sweeps_ / 3;
  EnergyStatistics statistics;
  for (const Point& point : points_) {
    statistics.mean.push_back(point.mean);
    statistics.variance.push_back(point.squares / static_cast<double>(measured));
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
