#include "cli/launcher.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <future>
#include <iostream>

#include "crowdspin/runner/machines.hpp"
#include "crowdspin/store/slabs.hpp"

namespace crowdspin::cli {
namespace {

using runner::environment_number;

constexpr const char* mpi_switch = "CROWDSPIN_MPI";

bool is_set(const char* name) { return std::getenv(name) != nullptr; }

/// The shell of `srun --pty` hands a rank's variables down to the commands that are typed in it,
/// which the step's other tasks do not run. Such a command has a process group of its own.
bool is_typed_in_a_step() {
  if (!is_set("SLURM_PTY_PORT") || is_set("OMPI_COMM_WORLD_SIZE")) return false;
  const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
  close(terminal);
  return terminal >= 0 && getpgrp() != getsid(0);
}

bool is_meant_to_be_alone() {
  const std::optional<double> wanted = environment_number(mpi_switch);
  return wanted ? *wanted == 0 : is_typed_in_a_step();
}

bool needs_mpi() {
  constexpr std::array signs{mpi_switch, "OMPI_COMM_WORLD_SIZE", "PMIX_RANK",   "PMI_RANK",
                             "PMI_ID",   "MV2_COMM_WORLD_RANK",  "PALS_RANKID", "ALPS_APP_PE"};
  return !is_meant_to_be_alone() && std::ranges::any_of(signs, is_set);
}

/// MPI_Init has no time limit, and says nothing while it waits for ranks that never come.
void watch_start(const std::future<void>& started) {
  const auto is_late = [&](auto patience) {
    return started.wait_for(patience) == std::future_status::timeout;
  };
  if (!is_late(std::chrono::seconds(10))) return;
  if (is_first_process()) {
    std::cerr << "note: still waiting for the other ranks to start. If only this one runs "
                 "crowdspin, set CROWDSPIN_MPI=0.\n";
  }
  if (is_set(mpi_switch) || !is_late(std::chrono::minutes(10))) return;
  std::cerr << "crowdspin: the other ranks have not started. Set CROWDSPIN_MPI=0 to run alone, or "
               "CROWDSPIN_MPI=1 to wait longer.\n";
  std::_Exit(runner::Failure::bad_input);
}

}  // namespace

MpiSession::MpiSession() : started_(needs_mpi()) {
  if (!started_) return;
  store::start_hdf5();
  std::promise<void> started;
  const std::future<void> watch = std::async(std::launch::async, watch_start, started.get_future());
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  started.set_value();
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
  if (is_meant_to_be_alone()) return;
  if (world.size() > 1 || environment_number("OMPI_COMM_WORLD_SIZE") == 1) return;
  for (const char* name : {"SLURM_STEP_NUM_TASKS", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE"}) {
    const double copies = environment_number(name).value_or(1);
    if (copies == 1) continue;
    const std::string message = fmt::format(
        "the launcher started {} lone copies, which MPI has not joined into one job. Use srun "
        "--mpi=pmix, or the mpirun of {}. If each copy has its own job, set CROWDSPIN_MPI=0.",
        copies, runner::mpi_version());
    throw runner::Failure{runner::Failure::bad_input, is_first_process() ? message : ""};
  }
}

}  // namespace crowdspin::cli
