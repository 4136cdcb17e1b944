#include "crowdspin/tasks/stage.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/checksum.hpp"

namespace crowdspin::tasks {

double SlabDataset::bytes() const {
  auto total = static_cast<double>(element.bytes);
  for (const std::size_t extent : shape) total *= static_cast<double>(extent);
  return total;
}

std::size_t SlabDataset::bytes_of_each(std::size_t tasks) const {
  return tasks == 0 ? 0 : element_count(shape) / tasks * element.bytes;
}

std::vector<Array> without_values(const std::vector<SlabDataset>& datasets) {
  std::vector<Array> arrays;
  arrays.reserve(datasets.size());
  for (const SlabDataset& dataset : datasets) arrays.emplace_back(dataset.element, dataset.shape);
  return arrays;
}

double Stage::slab_bytes() const {
  double total = 0;
  for (const SlabDataset& dataset : slabs) total += dataset.bytes();
  return total;
}

double Stage::result_bytes() const {
  // A row is held packed, unpacked and in the output; each task also costs its bookkeeping.
  return static_cast<double>(tasks) * (3 * row_bytes + 64) + 16.0 * static_cast<double>(sum_size);
}

double Stage::worker_bytes() const {
  const double slab = tasks == 0 ? 0 : slab_bytes() / static_cast<double>(tasks);
  return task_bytes + 8.0 * static_cast<double>(sum_size) + slab;
}

double Stage::expected_seconds(int all_threads) const {
  const double turns = static_cast<double>(tasks) / all_threads;
  return task_seconds * (threads_inside ? turns : std::ceil(turns));
}

std::uint64_t Stage::signature() const {
  Bytes description = pack(extendable ? 0 : tasks, sum_size, depends_on);
  for (const SlabDataset& dataset : slabs) description += pack(dataset.path, dataset.shape);
  return checksum(description);
}

}  // namespace crowdspin::tasks
