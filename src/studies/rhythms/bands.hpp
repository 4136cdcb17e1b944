#pragma once

#include <vector>

#include "crowdspin/rhythms/bands.hpp"
#include "crowdspin/rhythms/significance.hpp"
#include "studies/rhythms/links.hpp"

namespace crowdspin::studies {

/// Dependence at periods apart from the significant bands.
struct Spread {
  double p_value = 1;     ///< The smallest at any of them.
  std::size_t first = 0;  ///< The range of periods in which it shows, as places in the grid.
  std::size_t last = 0;
  bool is_broad = false;   ///< It is significant, and shows at most of those periods.
  double alignment = NAN;  ///< The median there, less the surrogates'.
};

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
