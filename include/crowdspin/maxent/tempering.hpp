#pragma once

#include <span>
#include <vector>

#include "crowdspin/maxent/chains.hpp"
#include "crowdspin/maxent/heat_capacity.hpp"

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

/// Parallel tempering: a chain for each temperature, and neighbours swap, so that cold chains do
/// not stay in the valley where they began. The first third of the sweeps is not measured.
class Tempering {
 public:
  Tempering(const Model& model, std::span<const double> temperatures, std::size_t sweeps,
            const RandomKey& key);

  /// Does a slice of the sweeps. False once all are done.
  bool advance();
  [[nodiscard]] EnergyStatistics result() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(done_, groups_, energies_, rungs_, random_);
  }

 private:
  struct Rung {
    double temperature = 0;
    bool wanted = false;
    std::size_t chain = 0;
    double mean = 0;
    double squares = 0;  ///< Of the deviations from the mean.
  };

  void sweep();
  void swap_neighbours();
  void set_temperature(const Rung& rung);

  SamplerModel model_;
  std::size_t sweeps_;
  std::size_t done_ = 0;
  std::vector<Chains> groups_;
  std::vector<double> energies_;
  std::vector<Rung> rungs_;
  Random random_;
};

/// The variance within and between independent runs, with jackknife errors.
HeatCapacity pool_replicas(std::span<const double> temperatures,
                           std::span<const EnergyStatistics> replicas);

}  // namespace crowdspin::maxent
