#pragma once

#include "crowdspin/studies/cooperation.hpp"

namespace crowdspin::studies {

struct TraceSettings : StudySettings {
  std::vector<double> temperatures = {};  ///< Required, unless the population has its turmoil.
  Method method = Method::metropolis;
  RunSettings runs = {};
  std::size_t points = 1000;
  double burst_share = 0.8;
  std::optional<bool> per_node = {};
  DefectorSettings defectors = {};
  ModelSettings model = {};

  void declare(settings::Set& set);
  void refuse_idle(const settings::Given& given) const;
};

/// Cooperation over time, how soon a burst comes, and who starts it.
tasks::Results run(const Population& population, const TraceSettings& settings,
                   tasks::Executor& executor);
const tasks::Catalogue& trace_datasets();

}  // namespace crowdspin::studies
