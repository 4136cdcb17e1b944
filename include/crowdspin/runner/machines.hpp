#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crowdspin/runner/world.hpp"

namespace crowdspin::runner {

std::optional<double> environment_number(const char* name);

/// The seconds left in the SLURM allocation, if there is one with an end.
std::optional<double> allocation_seconds_left();

struct Machines {
  int threads = 1;                      ///< On this rank.
  std::vector<std::string> cpu_models;  ///< Without repeats.
  std::string warning;                  ///< About too few cores, or idle ones.
};

/// Collective. Shares each machine's cores and memory among its ranks, and settles on the best
/// vector target that all of them have, or on `wanted_target` if that is not empty. `threads`
/// takes the place of OMP_NUM_THREADS.
Machines settle_machines(World& world, const std::string& wanted_target,
                         std::optional<std::size_t> threads);

}  // namespace crowdspin::runner
