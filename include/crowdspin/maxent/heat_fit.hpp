#pragma once

#include "crowdspin/maxent/fit.hpp"
#include "crowdspin/maxent/tempering.hpp"

namespace crowdspin::maxent {

/// The most spins for which a sum over all states is quicker than sampling.
inline constexpr std::size_t max_quick_exact_spins = 25;

struct HeatFit {
  Fit fit;
  HeatCapacity heat;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(fit, heat);
  }
};

/// A fit and then its heat capacity, with pauses: for the many models that serve as comparisons.
class HeatFitter {
 public:
  /// The temperatures must outlive this.
  HeatFitter(Patterns patterns, const FitSettings& settings, std::span<const double> temperatures,
             const std::optional<Model>& start = std::nullopt);

  /// Does a slice of the work. False once all is done.
  bool advance();
  [[nodiscard]] HeatFit result() const;

  template <class Archive>
  void serialize(Archive& archive) {
    bool sampling = !replicas_.empty();
    archive(fitter_, sampling);
    if (sampling && replicas_.empty()) start_replicas();
    for (Tempering& replica : replicas_) archive(replica);
  }

 private:
  [[nodiscard]] bool is_enumerated() const;
  void start_replicas();

  std::unique_ptr<const Patterns> patterns_;  ///< The fitter refers to them, so they never move.
  std::span<const double> temperatures_;
  RandomKey key_;
  Fitter fitter_;
  std::vector<Tempering> replicas_;
};

/// A rough cost on one core, for planning.
double heat_fit_seconds(std::size_t spins, double samples, Solver solver);

}  // namespace crowdspin::maxent
