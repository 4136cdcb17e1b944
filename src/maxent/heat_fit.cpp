#include "crowdspin/maxent/heat_fit.hpp"

#include <cmath>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/team.hpp"

namespace crowdspin::maxent {
namespace {

constexpr std::size_t comparison_replicas = 4;
constexpr std::size_t comparison_sweeps = 4000;

}  // namespace

HeatFitter::HeatFitter(Patterns patterns, const FitSettings& settings,
                       std::span<const double> temperatures, const std::optional<Model>& start)
    : patterns_(std::make_unique<Patterns>(std::move(patterns))),
      temperatures_(temperatures),
      key_(settings.key.child("heat")),
      fitter_(*patterns_, settings, start) {}

bool HeatFitter::is_enumerated() const {
  return is_exact(fitter_.result().solver) || patterns_->spins() <= max_quick_exact_spins;
}

void HeatFitter::start_replicas() {
  for (std::size_t replica = 0; replica < comparison_replicas; ++replica) {
    replicas_.emplace_back(fitter_.result().model, temperatures_, comparison_sweeps,
                           key_.child(replica));
  }
}

bool HeatFitter::advance() {
  if (fitter_.advance()) return true;
  if (is_enumerated()) return false;
  if (replicas_.empty()) start_replicas();
  update_shared(replicas_, [&](std::size_t replica) { replicas_[replica].advance(); });
  return !replicas_.front().finished();
}

HeatFit HeatFitter::result() const {
  const Fit& fit = fitter_.result();
  return {fit, is_enumerated() ? exact_heat_capacity(fit.model, temperatures_)
                               : pool_replicas(temperatures_, each(replicas_, &Tempering::result))};
}

double heat_fit_seconds(std::size_t spins, double samples, Solver solver) {
  return fit_seconds(spins, samples, solver) +
         (is_exact(solver) ? 5e-9 * std::exp2(spins)
                           : comparison_replicas * tempering_seconds(spins, comparison_sweeps));
}

}  // namespace crowdspin::maxent
