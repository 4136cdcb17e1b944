#pragma once

#include <cstdint>
#include <vector>

namespace crowdspin::cooperation {

/// Turmoil as it was observed. Each level holds from its time until the next.
struct ObservedTurmoil {
  std::vector<double> times;  ///< Ascending.
  std::vector<double> levels;
  bool in_steps = false;  ///< The times count Monte Carlo steps.

  /// The last level lasts as long as the median of the others.
  [[nodiscard]] double end() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(times, levels, in_steps);
  }
};

}  // namespace crowdspin::cooperation
