#pragma once

#include <span>
#include <vector>

#include "crowdspin/maxent/fit.hpp"
#include "crowdspin/maxent/heat_capacity.hpp"

namespace crowdspin::maxent {

/// 5, 6 and 7, as far as there are that many spins: larger entropies need too many samples.
std::vector<std::size_t> information_subset_sizes(std::size_t spins);
/// 2/5, 3/5 and 4/5 of the spins (6, 9 and 12 of 15), but of no more than 25, to keep fits exact.
std::vector<std::size_t> heat_capacity_subset_sizes(std::size_t spins);

struct SubsetModel {
  double multi_information_ratio = 0;
  HeatCapacity heat;
};

/// Refits `size` spins drawn at random, at most max_exact_spins, with a ridge of 1 / samples.
SubsetModel fit_random_subset(const Patterns& patterns, std::size_t size,
                              std::span<const double> temperatures, const RandomKey& key);

}  // namespace crowdspin::maxent
