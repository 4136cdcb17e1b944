#include "crowdspin/analysis/portrait.hpp"

#include <algorithm>
#include <set>

#include "crowdspin/maxent/subsets.hpp"

namespace crowdspin::analysis {

Portrait portray(const BandModel& band, const RandomKey& key) {
  const maxent::Model& model = band.fit.model;
  const maxent::Patterns& patterns = band.spins.patterns();
  maxent::Checks checks = maxent::check_model(model, patterns, key.child("checks"));
  return {.minima = maxent::explore_landscape(model, patterns, key.child("landscape")).minima,
          .model_zipf = std::move(checks.model.zipf),
          .data_zipf = std::move(checks.data.zipf),
          .transitions = static_cast<double>(band.spins.transitions()),
          .negative_coupling_share = model.negative_coupling_share()};
}

std::vector<std::size_t> subset_sizes(std::size_t channels) {
  // Thousands of subsets are fitted, so none has more than 16 spins.
  constexpr std::size_t most_channels = 20;
  std::set<std::size_t> sizes;
  for (const auto& some : {maxent::information_subset_sizes(channels),
                           maxent::heat_capacity_subset_sizes(std::min(channels, most_channels))}) {
    sizes.insert(some.begin(), some.end());
  }
  return {sizes.begin(), sizes.end()};
}

Subsets fit_subsets(const BandModel& band, std::size_t size, std::size_t count,
                    const RandomKey& key) {
  const std::vector<double>& temperatures = band.heat.temperature;
  Subsets subsets;
  subsets.heat_capacity.resize(temperatures.size());
  for (std::size_t subset = 0; subset < count; ++subset) {
    const maxent::SubsetModel model =
        maxent::fit_random_subset(band.spins.patterns(), size, temperatures, key.child(subset));
    subsets.multi_information_ratio.push_back(model.multi_information_ratio);
    subsets.peak_height.push_back(model.heat.peak().height / size);
    for (std::size_t t = 0; t < temperatures.size(); ++t) {
      subsets.heat_capacity[t] += model.heat.capacity[t] / size / count;
    }
  }
  return subsets;
}

}  // namespace crowdspin::analysis
