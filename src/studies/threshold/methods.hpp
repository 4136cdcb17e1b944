#pragma once

#include <span>
#include <vector>

#include "crowdspin/studies/cooperation.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

/// The fewest defectors that prevent a burst in a group, with the interval that holds them.
struct Blocking {
  std::size_t size;
  std::size_t defectors;
  std::size_t lowest;
  std::size_t highest;

  [[nodiscard]] double share(std::size_t count) const {
    return static_cast<double>(count) / static_cast<double>(size);
  }
};

/// The replicas that judge one count, and a line of the summary on them. They fill the lanes if
/// they run at `one_temperature`; otherwise each is a batch.
cooperation::Batches trial_batches(Job& job, const RunSettings& run, std::string_view length,
                                   bool one_temperature);

/// Both plan the job, and store their evidence.
std::vector<Blocking> solve_thresholds(Job& job, std::span<const cooperation::Ensemble> cliques);
std::vector<Blocking> sample_thresholds(Job& job, std::span<const cooperation::Ensemble> groups,
                                        cooperation::Placement::Rule rule, const RunSettings& run);

}  // namespace crowdspin::studies
