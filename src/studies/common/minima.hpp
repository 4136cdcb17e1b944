#pragma once

#include <string>
#include <vector>

#include "crowdspin/maxent/landscape.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

/// The table of metastable states that `maxent` and `rhythms` both store.
struct MinimaTable {
  std::string group;
  std::string states;  ///< The name of the dataset with their spins.

  [[nodiscard]] Catalogue datasets(std::string spin_unit, tasks::Drift drift) const;
  /// The minima of one model after another's.
  void put(Job& job, const std::vector<std::vector<maxent::Minimum>>& of_models,
           std::size_t spins) const;
};

inline const MinimaTable maxent_minima{"/landscape", "minima"};
inline const MinimaTable rhythms_minima{"/minima", "state"};

}  // namespace crowdspin::studies
