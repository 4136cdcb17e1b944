#pragma once

#include "crowdspin/core/grid.hpp"
#include "crowdspin/studies/cooperation.hpp"

namespace crowdspin::studies {

struct MeanfieldSettings : StudySettings {
  std::vector<double> defector_share = linear_grid(0, 0.5, 0.01);
  cooperation::Values values = {};
  std::vector<double> temperatures = linear_grid(0.002, 1, 0.002);
  std::vector<double> offsets = {};
  std::vector<std::size_t> sizes = {2, 5};
  double synergy = 1.5;

  void declare(settings::Set& set);
};

/// The mean field's branches and T_c, and the hill and the payoffs of cliques.
tasks::Results run(const MeanfieldSettings& settings, tasks::Executor& executor);
const tasks::Catalogue& meanfield_datasets();

}  // namespace crowdspin::studies
