#pragma once

#include <string>

#include "crowdspin/core/grid.hpp"
#include "crowdspin/studies/cooperation.hpp"

namespace crowdspin::studies {

struct SweepSettings : StudySettings {
  std::vector<double> temperatures = linear_grid(0.01, 1, 0.01);
  Method method = Method::metropolis;
  RunSettings runs = {};
  std::optional<bool> per_node = {};
  std::vector<std::string> compare_cliques = {};
  DefectorSettings defectors = {};
  ModelSettings model = {};

  void declare(settings::Set& set);
  void refuse_idle(const settings::Given& given) const;
};

/// Cooperation against turmoil: does the group burst, and where?
tasks::Results run(const Population& population, const SweepSettings& settings,
                   tasks::Executor& executor);
const tasks::Catalogue& sweep_datasets();

}  // namespace crowdspin::studies
