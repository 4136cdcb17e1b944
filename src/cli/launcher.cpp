#include "cli/launcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "crowdspin/runner/machines.hpp"

namespace crowdspin::cli {
namespace {

using runner::environment_number;

bool has_launcher() {
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"},
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

}  // namespace

MpiSession::MpiSession() : started_(has_launcher()) {
  int provided = 0;
  if (started_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
}

MpiSession::~MpiSession() {
  if (!started_) return;
  // The first non-zero exit kills the other ranks, so the root must have had its say by then.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

bool is_first_process() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    if (const std::optional<double> rank = environment_number(name)) return *rank == 0;
  }
  return true;
}

void refuse_lone_copies(const runner::World& world) {
  if (world.size() > 1 || environment_number("OMPI_COMM_WORLD_SIZE") == 1) return;
  for (const char* name : {"SLURM_STEP_NUM_TASKS", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE"}) {
    const double copies = environment_number(name).value_or(1);
    if (copies == 1) continue;
    const std::string message = fmt::format(
        "the launcher started {} lone copies, which MPI has not joined into one job. Use srun "
        "--mpi=pmix, or the mpirun of {}. If each copy has its own job, unset {}.",
        copies, runner::mpi_version(), name);
    throw runner::Failure{runner::Failure::bad_input, is_first_process() ? message : ""};
  }
}

}  // namespace crowdspin::cli
