#include "crowdspin/maxent/subsets.hpp"

#include <set>

#include "crowdspin/core/series.hpp"
#include "crowdspin/maxent/checks.hpp"

namespace crowdspin::maxent {

std::vector<std::size_t> subset_sizes(std::size_t spins, std::size_t most_spins) {
  std::set<std::size_t> sizes{5, 6, 7};
  sizes.erase(sizes.upper_bound(spins), sizes.end());
  for (std::size_t fifths = 2; fifths <= 4; ++fifths) {
    const std::size_t size = (fifths * std::min(spins, most_spins) + 2) / 5;
    if (size >= 2 && size < spins) sizes.insert(size);
  }
  return {sizes.begin(), sizes.end()};
}

SubsetModel fit_random_subset(const Patterns& patterns, std::size_t size,
                              std::span<const double> temperatures, const RandomKey& key,
                              const FitSettings& like) {
  const Patterns part = patterns.select(Random(key).choose(size, patterns.spins()));
  const Model model = fit(part, {.ridge = 1 / std::max(part.samples(), 1.0),
                                 .coupling_ridge = like.coupling_ridge,
                                 .with_potential = like.with_potential})
                          .model;
  // Pairs are all that two spins have, so their ratio would only measure the ridge.
  return {size > 2 ? multi_information_ratio(model, part) : missing,
          exact_heat_capacity(model, temperatures)};
}

}  // namespace crowdspin::maxent
