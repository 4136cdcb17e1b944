#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "crowdspin/rhythms/band_models.hpp"
#include "crowdspin/rhythms/periods.hpp"
#include "crowdspin/studies/phases.hpp"
#include "crowdspin/studies/surrogate_choice.hpp"

namespace crowdspin::studies {

enum class Until : std::uint8_t { sync, models, flows };

struct RhythmsSettings : StudySettings {
  Until until = Until::flows;
  bool tests_only = false;

  std::optional<Duration> min_period = {};
  std::optional<Duration> max_period = {};
  double periods_per_decade = rhythms::PeriodRequest().per_decade;
  LockingChoice locking = {};
  std::size_t threshold_surrogates = 200;
  SurrogateChoice surrogate = {};

  std::string bands = "auto";
  std::string cycle = "auto";
  std::size_t surrogates = 200;
  double significance = 0.05;

  rhythms::ModelSettings models = {};
  std::size_t subsets = 100;
  std::size_t classes = 3;
  std::vector<Duration> lags = {};

  void declare(settings::Set& set);
  void refuse_idle(const settings::Given& given) const;
};

/// Bands of synchrony among the channels, their models and their flows, tested on surrogates.
tasks::Results run(Series series, const RhythmsSettings& settings, tasks::Executor& executor);
const tasks::Catalogue& rhythms_datasets();

}  // namespace crowdspin::studies
