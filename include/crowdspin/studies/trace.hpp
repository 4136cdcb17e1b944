#pragma once

#include "crowdspin/studies/cooperation.hpp"

namespace crowdspin::studies {

struct TraceSettings : StudySettings {
  std::vector<double> temperatures = {};  ///< Required.
  Method method = Method::metropolis;
  RunSettings runs = {};
  std::size_t points = 1000;
  double burst_share = 0.8;
  DefectorSettings defectors = {};
  ModelSettings model = {};

  void declare(settings::Set& set);
  static void refuse_idle(const settings::Given& given) { DefectorSettings::refuse_idle(given); }
};

/// Cooperation over time, and how soon a burst comes.
tasks::Results run(const Population& population, const TraceSettings& settings,
                   tasks::Executor& executor);
const tasks::Catalogue& trace_datasets();

}  // namespace crowdspin::studies
