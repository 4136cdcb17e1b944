#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crowdspin/core/series.hpp"
#include "crowdspin/maxent/fit.hpp"
#include "crowdspin/maxent/heat_capacity.hpp"
#include "crowdspin/studies/study.hpp"

namespace crowdspin::studies {

struct MaxentSettings : StudySettings {
  std::string threshold = {};
  std::optional<maxent::Solver> solver = {};
  std::optional<double> penalty = {};
  double tolerance = maxent::FitSettings().tolerance;
  std::optional<std::size_t> max_iterations = {};
  bool fit_only = false;  ///< --until fit
  std::size_t bootstrap = 100;
  std::optional<Duration> block_length = {};
  std::vector<double> temperatures = maxent::default_temperatures();
  std::size_t replicas = 16;
  std::size_t sweeps = 6000;
  std::size_t subsets = 100;

  void declare(settings::Set& set);
  void refuse_idle(const settings::Given& given) const;
};

/// A pairwise maximum-entropy model of the series' spins, and what follows from it.
tasks::Results run(Series series, const MaxentSettings& settings, tasks::Executor& executor);
const tasks::Catalogue& maxent_datasets();

}  // namespace crowdspin::studies
