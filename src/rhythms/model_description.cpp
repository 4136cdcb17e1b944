#include "crowdspin/rhythms/model_description.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/maxent/subsets.hpp"

namespace crowdspin::rhythms {

ModelDescription describe_model(const BandModel& band, const RandomKey& key) {
  const maxent::Model& model = band.fit.model;
  const maxent::Patterns& patterns = band.spins.patterns();
  maxent::Checks checks = maxent::check_model(model, patterns, key.child("checks"));
  if (!band.fit.converged()) {
    return {{}, {checks.data.zipf.rank, {}, NAN}, checks.data.zipf};
  }
  maxent::Landscape landscape = maxent::explore_landscape(model, patterns, key.child("landscape"));
  maxent::follow_samples(landscape, band.spins);
  return {.minima = std::move(landscape.minima),
          .model_zipf = std::move(checks.model.zipf),
          .data_zipf = std::move(checks.data.zipf)};
}

std::vector<std::size_t> subset_sizes(std::size_t channels) {
  // Thousands of subsets are fitted, so none has more than 16 spins.
  return maxent::subset_sizes(channels, 20);
}

void Subsets::add(const Subsets& more) {
  std::ranges::copy(more.multi_information_ratio, std::back_inserter(multi_information_ratio));
  std::ranges::copy(more.peak_height, std::back_inserter(peak_height));
  const double share = static_cast<double>(more.peak_height.size()) / peak_height.size();
  heat_capacity.resize(more.heat_capacity.size());
  for (std::size_t t = 0; t < heat_capacity.size(); ++t) {
    heat_capacity[t] += share * (more.heat_capacity[t] - heat_capacity[t]);
  }
}

Subsets fit_subsets(const BandModel& band, std::size_t size, std::size_t count,
                    const RandomKey& key) {
  Subsets subsets;
  for (std::size_t subset = 0; subset < count; ++subset) {
    maxent::SubsetModel model = maxent::fit_random_subset(band.spins.patterns(), size,
                                                          band.heat.temperature, key.child(subset));
    for (double& capacity : model.heat.capacity) capacity /= size;
    subsets.add({{model.multi_information_ratio}, {model.heat.peak().height}, model.heat.capacity});
  }
  return subsets;
}

}  // namespace crowdspin::rhythms
