#include "crowdspin/store/slabs.hpp"

#include <exception>
#include <tuple>
#include <vector>

#include "store/hdf5.hpp"

namespace crowdspin::store {
namespace {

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

void start_hdf5() {
  const auto lock = lock_hdf5();
  file_access();
}

std::uint64_t create_slab_dataset(const std::string& file, const SlabDataset& dataset) {
  const auto lock = lock_hdf5();
  Handle output = open_or_create(file);
  if (exists(output, dataset.path)) checked(H5Ldelete(output, dataset.path.c_str(), H5P_DEFAULT));
  const haddr_t offset =
      H5Dget_offset(create_dataset(output, dataset.path, dataset.element, dataset.shape));
  output.close_file();
  return offset;
}

struct SlabWriter::Open {
  std::string name;
  bool is_parallel;
  tasks::Stage stage;
  Handle transfer;
  Handle file;
  std::vector<Handle> datasets = {};
};

SlabWriter::SlabWriter(const std::string& file, MPI_Comm ranks, const tasks::Stage& stage) {
  const auto lock = lock_hdf5();
  const Handle access = file_access();
  Handle transfer(H5Pcreate(H5P_DATASET_XFER));
  if (ranks != MPI_COMM_NULL) {
    checked(H5Pset_fapl_mpio(access, ranks, MPI_INFO_NULL));
    checked(H5Pset_all_coll_metadata_ops(access, true));  // One rank reads it for all.
    checked(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE));
  }
  open_ = std::make_unique<Open>(Open{file, ranks != MPI_COMM_NULL, stage, std::move(transfer),
                                      Handle(H5Fopen(file.c_str(), H5F_ACC_RDWR, access))});
  for (const SlabDataset& dataset : stage.slabs) {
    open_->datasets.emplace_back(H5Dopen2(open_->file, dataset.path.c_str(), H5P_DEFAULT));
  }
}

SlabWriter::~SlabWriter() {
  const auto lock = lock_hdf5();
  if (open_ && open_->is_parallel) std::ignore = open_.release();
  open_.reset();
}

void SlabWriter::write(const SlabBatch& batch) {
  const auto lock = lock_hdf5();
  const tasks::Stage& stage = open_->stage;
  // A rank whose write fails still makes every collective call, and only then throws.
  std::exception_ptr failure;
  for (std::size_t d = 0; d < stage.slabs.size(); ++d) {
    const SlabDataset& dataset = stage.slabs[d];
    if (element_count(dataset.shape) == 0) continue;
    const Handle type = type_of(dataset.element);
    const Handle in_file = select_slabs(dataset, stage.tasks, batch.tasks);
    const Handle in_memory =
        space_of({batch.tasks.size() * element_count(dataset.shape) / stage.tasks});
    try {
      checked(H5Dwrite(open_->datasets[d], type, in_memory, in_file, open_->transfer,
                       batch.data[d].data()));
    } catch (const std::runtime_error&) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
  if (!open_->is_parallel) start_flushing(open_->name);
}

void SlabWriter::flush() {
  const auto lock = lock_hdf5();
  checked(H5Fflush(open_->file, H5F_SCOPE_LOCAL));
}

void SlabWriter::close() {
  const auto lock = lock_hdf5();
  const std::unique_ptr<Open> open = std::move(open_);
  const herr_t flushed = H5Fflush(open->file, H5F_SCOPE_LOCAL);
  open->datasets.clear();
  open->file.close_file();
  checked(flushed);
}

}  // namespace crowdspin::store
