#pragma once

#include <optional>
#include <vector>

#include "crowdspin/fieldstudy/coding_errors.hpp"
#include "studies/groups/findings.hpp"

namespace crowdspin::studies {

/// Repeats the headline test of `groups` on simulated codings with errors.
struct Miscoding {
  std::size_t simulations = 0;
  fieldstudy::ErrorRates rates;

  [[nodiscard]] std::vector<Stage> stages(const Groups& groups) const;
  /// Stores and summarizes its findings. Returns what can be set beside the paper's, which needs
  /// the paper's rates.
  std::optional<MiscodedMeans> run(Job& job, const Groups& groups) const;
};

}  // namespace crowdspin::studies
