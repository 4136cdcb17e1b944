#pragma once

#include <span>
#include <vector>

#include "crowdspin/signal/synthetic.hpp"

namespace crowdspin::signal {

/// One draw of the episodes of planted rhythms.
class Planting {
 public:
  Planting(const PlantedRhythms& rhythms, std::size_t samples, const RandomKey& key);

  /// Multiplies a channel's rates by the rhythms of the episodes in which it takes part.
  void modulate(std::size_t channel, std::span<double> rates) const;

 private:
  struct Episode {
    double begin;
    double end;
    RandomKey members;
    double period = 0;
    double phase = 0;
  };

  /// Episodes of a mean length that cover the times from `from` to `to`.
  [[nodiscard]] std::vector<Episode> schedule(double length, double from, double to,
                                              const RandomKey& key) const;

  PlantedRhythms rhythms_;
  std::vector<Episode> episodes_;
};

}  // namespace crowdspin::signal
