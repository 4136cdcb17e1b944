#pragma once

#include <vector>

#include "studies/rhythms/links.hpp"
#include "crowdspin/rhythms/bands.hpp"

namespace crowdspin::studies {

/// The bands, fastest first, and their tests.
struct Bands {
  std::vector<rhythms::Band> peaks;
  std::vector<std::size_t> periods;  ///< Indices into the grid.
  std::vector<double> threshold;
  std::vector<double> rate;
  std::vector<double> null_rate;
  std::vector<double> effect;
  std::vector<double> p_value;
  double usual_null_rate = 0;  ///< The median over the periods.
  bool broad = false;  ///< The link rate is raised at nearly all periods, between the bands too.

  [[nodiscard]] std::size_t size() const { return periods.size(); }
};

/// The stages that `find_bands` runs.
std::vector<Stage> band_stages(const RhythmsStudy& study, std::size_t bands);

/// Chooses the bands, tests them, and stores /bands.
Bands find_bands(Job& job, const RhythmsStudy& study, const Links& links);

}  // namespace crowdspin::studies
