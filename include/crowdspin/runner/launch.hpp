#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crowdspin/runner/world.hpp"

namespace crowdspin::runner {

/// Whether mpirun or srun started this process as a rank.
bool has_launcher();
/// False in all but one of the processes that a launcher started, whether or not MPI joins them.
bool is_first_process();

/// Refuses a launcher that has started several copies that know nothing of each other.
void refuse_lone_copies(const World& world);

/// The seconds left in the SLURM allocation, if there is one with an end.
std::optional<double> allocation_seconds_left();

struct Machines {
  int threads = 1;  ///< On this rank.
  int all_threads = 1;
  std::vector<std::string> cpu_models;  ///< Without repeats.
  std::string warning;                  ///< About threads that have too few cores.
};

/// Collective. Shares each machine's cores and memory among its ranks, and settles on the best
/// vector target that all of them have, or on `wanted_target` if that is not empty.
Machines settle_machines(World& world, const std::string& wanted_target);

}  // namespace crowdspin::runner
