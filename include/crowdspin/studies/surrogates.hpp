#pragma once

#include "crowdspin/studies/study.hpp"
#include "crowdspin/studies/surrogate_choice.hpp"

namespace crowdspin::studies {

struct SurrogatesSettings : StudySettings {
  std::size_t surrogates = 99;
  SurrogateChoice surrogate = {};
  bool joint = false;
  std::optional<Duration> cycle = {};

  void declare(settings::Set& set);
  void refuse_idle(const settings::Given& given) const;
};

/// Randomized versions of a series, and what they keep of it.
tasks::Results run(const Series& series, const SurrogatesSettings& settings,
                   tasks::Executor& executor);
const tasks::Catalogue& surrogates_datasets();

}  // namespace crowdspin::studies
