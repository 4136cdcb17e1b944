#pragma once

#include "crowdspin/cooperation/sweeps.hpp"
#include "crowdspin/studies/cooperation.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

Catalogue network_datasets();

/// Says what the network is like, and stores /network. It has no defectors yet.
cooperation::Ensemble make_ensemble(Job& job, const Population& population,
                                    const cooperation::Model& model);
/// The same with the population's own defectors, or else those that the settings ask for.
cooperation::Ensemble make_ensemble(Job& job, const Population& population,
                                    const ModelSettings& model, const DefectorSettings& defectors);

/// Refuses what `--method exact` cannot solve, and the settings that it has no use for.
cooperation::Clique require_clique(const Job& job, const cooperation::Ensemble& ensemble,
                                   bool takes_placement = false);

}  // namespace crowdspin::studies
