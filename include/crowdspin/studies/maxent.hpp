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
  bool k_pairwise = false;  ///< --model k-pairwise
  std::optional<maxent::Solver> solver = {};
  std::optional<double> penalty = {};
  bool choose_penalty = false;
  double tolerance = maxent::FitSettings().tolerance;
  std::optional<std::size_t> max_iterations = {};
  bool fit_only = false;  ///< --until fit
  std::size_t bootstrap = 100;
  std::optional<Duration> block_length = {};
  std::vector<double> temperatures = maxent::default_temperatures();
  std::size_t replicas = 16;
  std::size_t sweeps = 6000;
  std::size_t subsets = 100;
  std::optional<std::size_t> controls = {};
  std::optional<std::size_t> folds = {};
  std::size_t draws = 0;

  void declare(settings::Set& set);
  void refuse_idle(const settings::Given& given) const;
};

/// A pairwise maximum-entropy model of the series' spins, and what follows from it.
tasks::Results run(Series series, const MaxentSettings& settings, tasks::Executor& executor);
/// A model from an earlier run.
struct FittedModel {
  maxent::Model model;
  std::vector<std::string> names;
  std::vector<double> thresholds;  ///< Empty if they are not known.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(model, names, thresholds);
  }
};

/// At least one of the two.
struct MaxentData {
  std::optional<Series> series;
  std::optional<FittedModel> fitted;
};

/// With a fitted model, nothing is fitted: it gives the series' likelihood under that model, and
/// samples from it.
tasks::Results run(MaxentData data, const MaxentSettings& settings, tasks::Executor& executor);
const tasks::Catalogue& maxent_datasets();

}  // namespace crowdspin::studies
