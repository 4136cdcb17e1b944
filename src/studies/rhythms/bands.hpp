#pragma once

#include <vector>

#include "crowdspin/rhythms/bands.hpp"
#include "crowdspin/rhythms/significance.hpp"
#include "studies/rhythms/spread.hpp"

namespace crowdspin::studies {

/// The bands, fastest first, and their tests.
struct Bands {
  std::vector<rhythms::Band> peaks;
  std::vector<std::size_t> periods;  ///< Indices into the grid.
  std::vector<double> threshold;
  std::vector<double> rate;
  std::vector<double> null_rate;
  std::vector<double> null_agreement;
  std::vector<double> p_value;
  std::vector<double> pair_p_value;  ///< [band, pair i < j]
  double usual_null_rate = 0;        ///< The median over the periods.
  Spread spread;

  [[nodiscard]] std::size_t size() const { return periods.size(); }
};

/// The stages that `find_bands` runs.
std::vector<Stage> band_stages(const RhythmsStudy& study, std::size_t bands);

/// Chooses the bands, tests them and their pairs, and stores /bands.
Bands find_bands(Job& job, const RhythmsStudy& study, const Links& links);

}  // namespace crowdspin::studies
