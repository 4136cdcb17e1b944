#pragma once

#include <vector>

#include "crowdspin/rhythms/significance.hpp"
#include "studies/rhythms/models.hpp"

namespace crowdspin::studies {

/// The tests that rest on the bands: of their heat capacity, and of the flows between them.
struct HeatAndFlows {
  std::vector<std::size_t> unconverged;  ///< Bands whose fit failed, and which so are not tested.

  std::vector<double> peak_height;  ///< [band]
  std::vector<double> null_peak_height;
  rhythms::DependentTest heat;

  std::vector<double> flow;  ///< [source, target], flat, in bits; empty without flows.
  rhythms::DependentTest flows;
  double exchanges = 0;  ///< The orders in which a source's cycles can stand.
};

std::vector<Stage> heat_and_flow_stages(const RhythmsStudy& study, std::size_t bands);

/// Measures heat-capacity peaks and flows, tests them, and stores /models and /flows.
HeatAndFlows test_heat_and_flows(Job& job, const RhythmsStudy& study, const Bands& bands,
                                 const BandModels& models);

}  // namespace crowdspin::studies
