#pragma once

#include "crowdspin/studies/cooperation.hpp"

namespace crowdspin::studies {

struct ThresholdSettings : StudySettings {
  std::vector<std::size_t> sizes = {};
  std::optional<Method> method = {};
  RunSettings runs = {};
  ModelSettings model = {};

  void declare(settings::Set& set);
  void refuse_idle(const settings::Given& given) const;
};

/// The fewest unconditional defectors that prevent a burst in the population, or without one in
/// cliques of the settings' sizes.
tasks::Results run(const std::optional<Population>& population, const ThresholdSettings& settings,
                   tasks::Executor& executor);
const tasks::Catalogue& threshold_datasets();

}  // namespace crowdspin::studies
