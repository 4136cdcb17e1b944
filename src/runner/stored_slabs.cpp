#include "crowdspin/runner/stored_slabs.hpp"

#include <cstring>
#include <fstream>

#include "crowdspin/core/checksum.hpp"
#include "crowdspin/store/slabs.hpp"

namespace crowdspin::runner {
namespace {

std::uint64_t chained(std::uint64_t so_far, std::string_view slab) {
  return checksum(pack(so_far, checksum(slab)));
}

}  // namespace

StoredSlabs::StoredSlabs(const tasks::Stage& stage, const std::string& file) : tasks_(stage.tasks) {
  for (const tasks::SlabDataset& dataset : stage.slabs) datasets_.push_back({dataset});
  create_in(file);
}

void StoredSlabs::create_in(const std::string& file) {
  for (Placed& placed : datasets_) placed.offset = store::create_slab_dataset(file, placed.dataset);
}

StoredSlabs::Checksums StoredSlabs::checksums_of(const tasks::Stage& stage,
                                                 const tasks::SlabBatch& batch) {
  Checksums checksums;
  for (std::size_t d = 0; d < stage.slabs.size(); ++d) {
    const std::size_t bytes = stage.slabs[d].bytes_of_each(stage.tasks);
    for (std::size_t k = 0; k < batch.tasks.size(); ++k) {
      std::uint64_t& sum = checksums[batch.tasks[k]];
      sum = chained(sum, std::string_view(batch.data[d]).substr(k * bytes, bytes));
    }
  }
  return checksums;
}

std::vector<std::size_t> StoredSlabs::carry_over(const std::string& from, const std::string& to) {
  const std::vector<Placed> before = datasets_;
  create_in(to);
  std::ifstream source(from, std::ios::binary);
  std::fstream target(to, std::ios::binary | std::ios::in | std::ios::out);
  std::vector<std::size_t> lost;
  Bytes slab;
  for (const auto& [task, expected] : checksums_) {
    source.clear();
    std::uint64_t sum = 0;
    for (std::size_t d = 0; d < datasets_.size(); ++d) {
      slab.resize(datasets_[d].dataset.bytes_of_each(tasks_));
      if (!slab.empty()) {
        const std::uint64_t within = task * slab.size();
        source.seekg(static_cast<std::streamoff>(before[d].offset + within))
            .read(slab.data(), std::ssize(slab));
        // A bad slab is copied too, since its task will write over it.
        target.seekp(static_cast<std::streamoff>(datasets_[d].offset + within))
            .write(slab.data(), std::ssize(slab));
      }
      sum = chained(sum, slab);
    }
    if (sum != expected) lost.push_back(task);
  }
  target.close();
  if (!target) throw std::runtime_error(std::strerror(errno));
  for (const std::size_t task : lost) checksums_.erase(task);
  return lost;
}

}  // namespace crowdspin::runner
