#pragma once

#include <span>
#include <vector>

#include "crowdspin/maxent/fit.hpp"
#include "crowdspin/maxent/heat_capacity.hpp"

namespace crowdspin::maxent {

/// In ascending order: 5, 6 and 7 for the multi-information, as larger entropies need too many
/// samples, and for the heat capacity 2/5, 3/5 and 4/5 of the spins, counting at most `most_spins`.
std::vector<std::size_t> subset_sizes(std::size_t spins, std::size_t most_spins);

struct SubsetModel {
  double multi_information_ratio = 0;
  HeatCapacity heat;
};

/// Refits `size` spins drawn at random, at most max_exact_spins, with a ridge of 1 / samples. The
/// kind of model and the ridge on its couplings are those of `like`.
SubsetModel fit_random_subset(const Patterns& patterns, std::size_t size,
                              std::span<const double> temperatures, const RandomKey& key,
                              const FitSettings& like = {});

}  // namespace crowdspin::maxent
