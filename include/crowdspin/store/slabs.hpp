#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <string>

#include "crowdspin/tasks/stage.hpp"

namespace crowdspin::store {

using tasks::SlabBatch;
using tasks::SlabDataset;

/// Call it before MPI is started. HDF5 otherwise cleans up from MPI_Finalize, which crashes on a
/// file that could not be closed, as on a full disk.
void start_hdf5();

/// One process calls it. Returns the place in the file from which the values lie, in row-major
/// order.
std::uint64_t create_slab_dataset(const std::string& file, const SlabDataset& dataset);

/// Holds a stage's datasets open from round to round. All calls but the destructor are collective
/// over `ranks`, or serial for MPI_COMM_NULL.
class SlabWriter {
 public:
  SlabWriter(const std::string& file, MPI_Comm ranks, const tasks::Stage& stage);
  /// On several ranks it abandons a file that is still open, since the others may not be unwinding.
  ~SlabWriter();

  void write(const SlabBatch& batch);
  /// Brings what all ranks have written to the file.
  void flush();
  void close();

 private:
  struct Open;
  std::unique_ptr<Open> open_;
};

}  // namespace crowdspin::store
