#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "crowdspin/tasks/stage.hpp"

namespace crowdspin::runner {

/// Where a stage's slabs lie in a file, and what each must hold. With it they can be checked and
/// saved from a file in any state, without HDF5, which may crash on a damaged one.
class StoredSlabs {
 public:
  /// Of each finished task's slabs, by task.
  using Checksums = std::map<std::size_t, std::uint64_t>;

  StoredSlabs() = default;
  /// Creates the stage's datasets in `file`.
  StoredSlabs(const tasks::Stage& stage, const std::string& file);

  static Checksums checksums_of(const tasks::Stage& stage, const tasks::SlabBatch& batch);
  void add(Checksums more) { checksums_.merge(more); }

  /// Creates the datasets in `to`, and copies the sound slabs there. Returns the other tasks.
  std::vector<std::size_t> carry_over(const std::string& from, const std::string& to);

  template <class Archive>
  void serialize(Archive& archive) {
    archive(tasks_, datasets_, checksums_);
  }

 private:
  struct Placed {
    tasks::SlabDataset dataset;
    std::uint64_t offset = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(dataset.path, dataset.shape, dataset.element.kind, dataset.element.bytes, offset);
    }
  };

  void create_in(const std::string& file);

  std::size_t tasks_ = 0;
  std::vector<Placed> datasets_;
  Checksums checksums_;
};

}  // namespace crowdspin::runner
