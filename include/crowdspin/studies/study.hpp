#pragma once

#include "crowdspin/settings/set.hpp"
#include "crowdspin/tasks/executor.hpp"
#include "crowdspin/tasks/results.hpp"

namespace crowdspin::studies {

// A study is `run(data, settings, executor)`, which returns its results. Bad data or settings throw
// InputError. Each member of its settings is the option of that name, and starts at its default.

/// What the settings of all studies share.
struct StudySettings {
  std::size_t seed = 1;
  /// What a front end's user named. A setting that differs from its default counts without this.
  settings::Given named = {};

  /// Refuses settings that the others leave without effect.
  void refuse_idle(const settings::Given& /*given*/) const {}
};

/// Refuses settings that are out of bounds or idle, and returns those that were given.
template <class Settings>
settings::Given check(const Settings& chosen) {
  Settings declared;
  settings::Set set;
  declared.declare(set);
  declared = chosen;
  settings::Given given = set.check(chosen.named);
  chosen.refuse_idle(given);
  return given;
}

}  // namespace crowdspin::studies
