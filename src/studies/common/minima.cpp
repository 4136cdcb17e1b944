#include "studies/common/minima.hpp"

#include "studies/common/columns.hpp"

namespace crowdspin::studies {

Catalogue MinimaTable::datasets(std::string spin_unit, tasks::Drift drift) const {
  return Catalogue().add(
      group,
      {{states, "minimum channel", std::move(spin_unit), drift,
        "The spins of each metastable state as -1 and 1, deepest first"},
       {"energy", "minimum", "1", drift, "Each state's energy"},
       {"probability", "minimum", "1", drift, "Each state's probability; NaN beyond 28 spins"},
       {"steepest_basin", "minimum", "1", drift,
        "The share of all states from which the steepest descent ends here"},
       {"random_basin", "minimum", "1", drift, "The same for descents that step down at random"},
       {"occupancy", "minimum", "1", drift, "The share of the samples that lie in its basin"}});
}

void MinimaTable::put(Job& job, const std::vector<maxent::Minimum>& minima,
                      std::size_t spins) const {
  using maxent::Minimum;
  Matrix<std::int8_t> signs(minima.size(), spins, -1);
  for (std::size_t m = 0; m < minima.size(); ++m) {
    maxent::for_each_up(minima[m].state, [&](std::size_t spin) { signs(m, spin) = 1; });
  }
  job.put(group + '/' + states, signs);
  Columns(job, group, minima)
      .numbers("energy", &Minimum::energy)
      .numbers("probability", &Minimum::probability)
      .numbers("steepest_basin", &Minimum::steepest_basin)
      .numbers("random_basin", &Minimum::random_basin)
      .numbers("occupancy", &Minimum::occupancy);
}

}  // namespace crowdspin::studies
