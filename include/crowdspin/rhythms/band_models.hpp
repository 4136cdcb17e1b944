#pragma once

#include <optional>
#include <span>
#include <vector>

#include "crowdspin/information/symbols.hpp"
#include "crowdspin/maxent/heat_fit.hpp"
#include "crowdspin/signal/locking.hpp"

namespace crowdspin::rhythms {

struct ModelSettings {
  /// The most channels whose states are all enumerated.
  std::size_t exact_limit = maxent::max_quick_exact_spins;
  std::vector<double> temperatures = maxent::default_temperatures();

  [[nodiscard]] maxent::Solver solver_for(std::size_t channels) const {
    return channels <= exact_limit ? maxent::Solver::newton : maxent::Solver::monte_carlo;
  }
};

struct BandModel {
  maxent::Spins spins;
  maxent::Fit fit;
  maxent::HeatCapacity heat;

  [[nodiscard]] std::vector<double> capacity_per_channel() const;
  /// The height of the heat capacity's peak for each channel.
  [[nodiscard]] double peak_height() const { return heat.peak().height / spins.spins(); }
  /// The energy of each sample, cut by natural breaks.
  [[nodiscard]] information::Symbols energy_classes(std::size_t classes) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(spins, fit, heat);
  }
};

/// A channel's spin is up while it has a link. Samples whose window leaves the record are left out.
maxent::Spins band_spins(signal::Locking& locking, std::size_t period, double threshold);

/// Fits a model to each band's spins, for data and surrogates alike, in slices between which it
/// can be saved: `while (fitter.advance()) pause_point();`.
class BandFitter {
 public:
  BandFitter(std::vector<maxent::Spins> spins, ModelSettings settings, const RandomKey& key);

  /// False once all models are ready.
  bool advance();
  [[nodiscard]] const std::vector<BandModel>& models() const { return models_; }

  template <class Archive>
  void serialize(Archive& archive) {
    const std::size_t before = ready_;
    archive(ready_);
    for (std::size_t band = 0; band < ready_; ++band)
      archive(models_[band].fit, models_[band].heat);
    if (ready_ != before) start_next();
    if (fitter_) archive(*fitter_);
  }

 private:
  void start_next();

  ModelSettings settings_;
  RandomKey key_;
  std::vector<BandModel> models_;
  std::size_t ready_ = 0;
  std::optional<maxent::HeatFitter> fitter_;
};

std::vector<information::Symbols> energy_classes(std::span<const BandModel> models,
                                                 std::size_t classes);

}  // namespace crowdspin::rhythms
