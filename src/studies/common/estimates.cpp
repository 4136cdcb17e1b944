#include "studies/common/estimates.hpp"

#include <array>

#include "crowdspin/core/text.hpp"

namespace crowdspin::studies {

Catalogue with_errors(const std::vector<tasks::Dataset>& datasets) {
  Catalogue catalogue;
  for (const tasks::Dataset& dataset : datasets) {
    catalogue.datasets.push_back(dataset);
    catalogue.datasets.push_back({dataset.path + "_error", dataset.axes, dataset.unit,
                                  tasks::Drift::error, "Its standard error"});
  }
  return catalogue;
}

Catalogue with_both_errors(const std::vector<tasks::Dataset>& datasets) {
  Catalogue catalogue;
  for (const tasks::Dataset& dataset : datasets) {
    catalogue.add(with_errors({dataset}));
    tasks::Dataset plain = catalogue.datasets.back();
    catalogue.datasets.back().description = "Its error: 1.96 of them each way are a 95% interval";
    plain.path = dataset.path + "_standard_error";
    catalogue.datasets.push_back(plain);
  }
  return catalogue;
}

void put_estimates(Job& job, const std::string& path, const cooperation::Estimates& estimates,
                   const tasks::Shape& shape) {
  job.put(path, {estimates.value, shape});
  job.put(path + "_error", {estimates.error, shape});
  job.put(path + "_standard_error", {estimates.standard_error, shape});
}

std::string describe_batches(const cooperation::Batches& batches) {
  if (batches.count() == 1) return "1 replica, so no error bars";
  if (batches.count() == batches.replicas())
    return count_of(batches.count(), "independent replica");
  return fmt::format("{} in {} independent batches", count_of(batches.replicas(), "replica"),
                     with_commas(batches.count()));
}

std::string_view verdict_name(cooperation::Verdict verdict) {
  constexpr std::array<std::string_view, 3> names{"fizzle", "burst", "undecided"};
  return names[static_cast<std::size_t>(verdict)];
}

}  // namespace crowdspin::studies
