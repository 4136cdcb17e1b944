#include "studies/common/job.hpp"

namespace crowdspin::studies {

void Job::put(const std::string& path, tasks::Array values, std::string_view unit) {
  const tasks::Dataset* const declared = catalogue_.find(path);
  if (declared == nullptr) throw std::logic_error(path + " is not in the study's catalogue");
  if (!executor_.keeps_results()) return;
  tasks::Dataset dataset = *declared;
  if (dataset.unit.empty()) dataset.unit = unit;
  results_.put(dataset, std::move(values));
}

void Job::annotate(const std::string& path, const std::string& name, tasks::Array value) {
  results_.annotate(path, name, std::move(value));
}

tasks::Results Job::finish() {
  results_.add_coordinates(catalogue_.axes);
  return std::move(results_);
}

}  // namespace crowdspin::studies
