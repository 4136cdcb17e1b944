#include "crowdspin/rhythms/band_models.hpp"

#include <algorithm>
#include <utility>

namespace crowdspin::rhythms {

std::vector<double> BandModel::capacity_per_channel() const {
  std::vector<double> capacity = heat.capacity;
  for (double& value : capacity) value /= spins.spins();
  return capacity;
}

information::Symbols BandModel::energy_classes(std::size_t classes) const {
  return information::classify(maxent::sample_energies(fit.model, spins), classes);
}

maxent::Spins band_spins(signal::Locking& locking, std::size_t period, double threshold) {
  const signal::Spins linked = locking.spins(period, threshold);
  const std::size_t channels = linked.up.rows();
  const std::size_t samples = linked.up.columns();
  const std::size_t words = maxent::words_for(channels);
  std::vector<std::uint64_t> states(samples * words);
  for (std::size_t c = 0; c < channels; ++c) {
    const std::span<const std::uint8_t> up = linked.up.row(c);
    for (std::size_t t = 0; t < samples; ++t) {
      states[t * words + c / 64] |= std::uint64_t{up[t]} << (c % 64);
    }
  }
  return {channels, states, linked.inside};
}

BandFitter::BandFitter(std::vector<maxent::Spins> spins, ModelSettings settings,
                       const RandomKey& key)
    : settings_(std::move(settings)), key_(key), models_(spins.size()) {
  for (std::size_t band = 0; band < spins.size(); ++band) {
    models_[band].spins = std::move(spins[band]);
  }
  start_next();
}

void BandFitter::start_next() {
  fitter_.reset();
  if (ready_ == models_.size()) return;
  const maxent::Spins& spins = models_[ready_].spins;
  const maxent::FitSettings settings =
      maxent::ridge_settings(spins, key_.child("fit").child(ready_), settings_.exact_limit);
  fitter_.emplace(spins.patterns(), settings, settings_.temperatures);
}

bool BandFitter::advance() {
  if (!fitter_) return false;
  if (fitter_->advance()) return true;
  maxent::HeatFit result = fitter_->result();
  models_[ready_].fit = std::move(result.fit);
  models_[ready_].heat = std::move(result.heat);
  ++ready_;
  start_next();
  return fitter_.has_value();
}

std::vector<information::Symbols> energy_classes(std::span<const BandModel> models,
                                                 std::size_t classes) {
  std::vector<information::Symbols> symbols;
  for (const BandModel& model : models) symbols.push_back(model.energy_classes(classes));
  return symbols;
}

}  // namespace crowdspin::rhythms
