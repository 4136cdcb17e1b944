#pragma once

#include <array>
#include <string>
#include <vector>

#include "crowdspin/maxent/checks.hpp"
#include "crowdspin/maxent/controls.hpp"
#include "crowdspin/maxent/heat_fit.hpp"
#include "studies/common/job.hpp"

// How much of a heat capacity's peak a common drive explains, for `maxent` and `rhythms` alike.

namespace crowdspin::studies {

inline constexpr std::array<std::string_view, 2> control_names{"shifted", "traded"};

/// Spins whose fit is to be compared with their controls'.
struct ControlSubject {
  const maxent::Spins& spins;
  const maxent::Model& model;
  const maxent::HeatCapacity& heat;  ///< NaN if the fit has failed.
  maxent::FitSettings settings;
  std::size_t block_length;
};

struct Controls {
  /// In the order of `control_names`. A fit that did not converge has a heat capacity of NaN.
  std::array<maxent::HeatCapacity, 2> heat;
  std::array<maxent::Zipf, 2> zipf;
  maxent::Comparison heights;
  maxent::DriveShare share;
};

/// Enough for an interval, and fewer where each is slow.
std::size_t default_control_replicates(std::size_t spins);

/// `one_fit` is a stage of one task that fits a model and measures its heat capacity.
std::vector<Stage> control_stages(const Stage& one_fit, std::size_t subjects,
                                  std::size_t replicates);

std::vector<Controls> run_controls(Job& job, const Stage& one_fit,
                                   const std::vector<ControlSubject>& subjects,
                                   std::span<const double> temperatures, std::size_t replicates);

/// "97% (95% interval: 90% to 104%)"
std::string describe_share(const maxent::DriveShare& share);

}  // namespace crowdspin::studies
