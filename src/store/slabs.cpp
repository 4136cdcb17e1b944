#include "crowdspin/store/slabs.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "store/hdf5.hpp"

namespace crowdspin::store {
namespace {

/// A full disk then shows before the work, and not inside a collective write, which may hang.
void reserve_disk_space(const std::string& file) {
  const auto size = static_cast<off_t>(std::filesystem::file_size(file));
  const int descriptor = open(file.c_str(), O_WRONLY);
  const int error = fallocate(descriptor, 0, 0, size) == 0 ? 0 : errno;
  close(descriptor);
  if (error == ENOSPC || error == EDQUOT) throw std::runtime_error(std::strerror(error));
}

Handle select_slabs(const SlabDataset& dataset, std::size_t all_tasks,
                    const std::vector<std::size_t>& tasks) {
  const std::span shape(dataset.shape);
  std::size_t leading = 0;
  while (element_count(shape.first(leading)) != all_tasks) {
    if (++leading > shape.size()) throw std::logic_error(dataset.path + " has no slab a task");
  }
  Handle space = space_of(dataset.shape);
  checked(H5Sselect_none(space));
  for (std::size_t rest : tasks) {
    std::vector<hsize_t> start(shape.size(), 0);
    std::vector<hsize_t> count(shape.begin(), shape.end());
    for (std::size_t d = leading; d-- > 0; rest /= shape[d]) {
      start[d] = rest % shape[d];
      count[d] = 1;
    }
    checked(
        H5Sselect_hyperslab(space, H5S_SELECT_OR, start.data(), nullptr, count.data(), nullptr));
  }
  return space;
}

}  // namespace

void create_slab_datasets(const std::string& file, const std::vector<SlabDataset>& datasets) {
  const auto lock = lock_hdf5();
  Handle output = open_or_create(file);
  for (const SlabDataset& dataset : datasets) {
    if (exists(output, dataset.path)) checked(H5Ldelete(output, dataset.path.c_str(), H5P_DEFAULT));
    create_dataset(output, dataset.path, dataset.element, dataset.shape);
  }
  output.close_file();
  reserve_disk_space(file);
}

void write_slabs(const std::string& file, MPI_Comm ranks, const std::vector<SlabDataset>& datasets,
                 std::size_t all_tasks, const SlabBatch& batch) {
  const auto lock = lock_hdf5();
  const Handle access = file_access();
  const Handle transfer(H5Pcreate(H5P_DATASET_XFER));
  if (ranks != MPI_COMM_NULL) {
    checked(H5Pset_fapl_mpio(access, ranks, MPI_INFO_NULL));
    checked(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE));
  }
  Handle output(H5Fopen(file.c_str(), H5F_ACC_RDWR, access));

  // A rank whose write fails still makes every collective call, and only then throws.
  std::exception_ptr failure;
  const auto attempt = [&failure](herr_t status) {
    try {
      checked(status);
    } catch (const std::runtime_error&) {
      failure = std::current_exception();
    }
  };
  for (std::size_t d = 0; d < datasets.size(); ++d) {
    if (element_count(datasets[d].shape) == 0) continue;
    const Handle dataset(H5Dopen2(output, datasets[d].path.c_str(), H5P_DEFAULT));
    const Handle type = type_of(datasets[d].element);
    const Handle in_file = select_slabs(datasets[d], all_tasks, batch.tasks);
    const Handle in_memory =
        space_of({batch.tasks.size() * element_count(datasets[d].shape) / all_tasks});
    attempt(H5Dwrite(dataset, type, in_memory, in_file, transfer, batch.data[d].data()));
  }
  attempt(H5Fflush(output, H5F_SCOPE_LOCAL));
  output.close_file();
  if (failure) std::rethrow_exception(failure);
  if (ranks == MPI_COMM_NULL) start_flushing(file);  // Under MPI, HDF5's flush has synced it.
}

}  // namespace crowdspin::store
