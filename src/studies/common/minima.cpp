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
       {"occupancy", "minimum", "1", drift, "The share of the samples that lie in its basin"},
       {"visits", "minimum", "1", drift, "The unbroken runs of samples in its basin"},
       {"dwell_time", "minimum", "samples", drift,
        "Their mean length; NaN for a state that the data never visit"},
       {"passage_from", "passage", "index", drift,
        "The samples' passages from one basin straight into another: the state that they leave"},
       {"passage_to", "passage", "index", drift, "The state that they enter"},
       {"passage_count", "passage", "1", drift, "How often they do"}});
}

void MinimaTable::put(Job& job, const std::vector<std::vector<maxent::Minimum>>& of_models,
                      std::size_t spins) const {
  using maxent::Minimum;
  struct Row {
    std::size_t from;
    std::size_t to;
    std::size_t count;
  };
  std::vector<Minimum> minima;
  std::vector<Row> passages;
  for (const std::vector<Minimum>& own : of_models) {
    for (std::size_t m = 0; m < own.size(); ++m) {
      for (const auto [to, count] : own[m].passages)
        passages.push_back({minima.size() + m, minima.size() + to, count});
    }
    append(minima, own);
  }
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
      .numbers("occupancy", &Minimum::occupancy)
      .numbers("visits", &Minimum::visits)
      .numbers("dwell_time", &Minimum::dwell_time);
  Columns(job, group, passages)
      .numbers("passage_from", &Row::from)
      .numbers("passage_to", &Row::to)
      .numbers("passage_count", &Row::count);
}

}  // namespace crowdspin::studies
