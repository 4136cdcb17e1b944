#pragma once

#include "crowdspin/studies/cooperation.hpp"

namespace crowdspin::studies {

struct ThresholdSettings : StudySettings {
  std::vector<std::size_t> sizes = {};
  std::optional<Method> method = {};
  std::optional<double> commit_at = {};
  RunSettings runs = {};
  ModelSettings model = {};

  /// Whether the study names a set of members.
  [[nodiscard]] bool searches() const {
    return commit_at || model.placement == cooperation::Placement::Rule::best;
  }
  void declare(settings::Set& set);
  void refuse_idle(const settings::Given& given) const;
};

/// The fewest unconditional defectors that prevent a burst in the population, or without one in
/// cliques of the settings' sizes. With `commit_at`, the fewest committed cooperators that set one
/// off.
tasks::Results run(const std::optional<Population>& population, const ThresholdSettings& settings,
                   tasks::Executor& executor);
const tasks::Catalogue& threshold_datasets();

}  // namespace crowdspin::studies
