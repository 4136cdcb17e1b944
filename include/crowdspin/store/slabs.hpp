#pragma once

#include <mpi.h>

#include <string>
#include <vector>

#include "crowdspin/tasks/stage.hpp"

namespace crowdspin::store {

using tasks::SlabBatch;
using tasks::SlabDataset;

/// Creates the datasets and reserves their space on the disk. One process calls it.
void create_slab_datasets(const std::string& file, const std::vector<SlabDataset>& datasets);

/// Collective over `ranks`, or serial for MPI_COMM_NULL. The file is closed again afterwards, so
/// that a kill leaves it readable.
void write_slabs(const std::string& file, MPI_Comm ranks, const std::vector<SlabDataset>& datasets,
                 std::size_t all_tasks, const SlabBatch& batch);

}  // namespace crowdspin::store
