#pragma once

#include <span>
#include <vector>

#include "crowdspin/maxent/heat_capacity.hpp"
#include "crowdspin/maxent/ladder.hpp"

namespace crowdspin::maxent {

/// The energy's mean and variance at each temperature, in one run.
struct EnergyStatistics {
  std::vector<double> mean;
  std::vector<double> variance;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(mean, variance);
  }
};

/// One run of a `Ladder` through these temperatures. The first third of the sweeps is not measured.
class Tempering {
 public:
  Tempering(const Model& model, std::span<const double> temperatures, std::size_t sweeps,
            const RandomKey& key);

  /// Does a slice of the sweeps. False once all are done.
  bool advance();
  [[nodiscard]] bool finished() const { return done_ == sweeps_; }
  [[nodiscard]] EnergyStatistics result() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(done_, ladder_, points_);
  }

 private:
  struct Point {
    std::size_t rung = 0;
    double mean = 0;
    double squares = 0;  ///< Of the deviations from the mean.
  };

  void sweep();

  SamplerModel model_;
  std::size_t sweeps_;
  std::size_t done_ = 0;
  Ladder ladder_;
  std::vector<Point> points_;
};

/// A rough cost on one core, for planning, with up to 64 temperatures.
inline double tempering_seconds(std::size_t spins, std::size_t sweeps) {
  const auto n = static_cast<double>(spins);
  return (1.1e-9 * n * n + 8e-8 * n) * static_cast<double>(sweeps);
}

/// The variance within and between independent runs, with jackknife errors.
HeatCapacity pool_replicas(std::span<const double> temperatures,
                           std::span<const EnergyStatistics> replicas);

}  // namespace crowdspin::maxent
