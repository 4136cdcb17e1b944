#pragma once

#include <optional>
#include <vector>

#include "crowdspin/signal/synthetic.hpp"
#include "crowdspin/studies/study.hpp"

namespace crowdspin::studies {

struct SynthSettings : StudySettings {
  /// Without the periods and the lag, which the two below give.
  signal::SyntheticSettings series = {};
  std::vector<Duration> rhythms = {};
  std::optional<Duration> coupling_lag = {};

  void declare(settings::Set& set);
};

/// Synthetic counts, as /series. Its attribute `origin` says how they were made.
tasks::Results run(const SynthSettings& settings, tasks::Executor& executor);
const tasks::Catalogue& synth_datasets();

}  // namespace crowdspin::studies
