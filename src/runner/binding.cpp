#include "runner/binding.hpp"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace crowdspin::runner {
namespace {

std::vector<int> cores_of(pid_t process) {
  std::vector<int> cores;
  cpu_set_t mask;
  if (sched_getaffinity(process, sizeof mask, &mask) != 0) return cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &mask)) cores.push_back(core);
  }
  return cores;
}

bool has_variable(const char* name) { return std::getenv(name) != nullptr; }

}  // namespace

std::vector<int> allowed_cores() {
  std::vector<int> cores;
  // With OMP_PLACES this thread is already bound to the first place, so its own mask is too small.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    const std::size_t known = cores.size();
    cores.resize(known + omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cores.data() + known);
  }
  return cores.empty() ? cores_of(0) : cores;
}

std::vector<int> mpirun_cores() {
  return has_variable("OMPI_COMM_WORLD_SIZE") ? cores_of(getppid()) : std::vector<int>();
}

bool is_bound_unasked() {
  // Open MPI 4 hands its options on to the ranks in these.
  constexpr std::array placements{
      "OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_bind_to_core",
      "OMPI_MCA_hwloc_base_bind_to_socket", "OMPI_MCA_hwloc_base_cpu_list",
      "OMPI_MCA_hwloc_base_cpu_set",        "OMPI_MCA_rmaps_base_mapping_policy",
      "OMPI_MCA_rmaps_base_cpus_per_rank",  "OMPI_MCA_orte_rankfile"};
  return has_variable("OMPI_MCA_orte_bound_at_launch") && omp_get_num_places() == 0 &&
         std::ranges::none_of(placements, has_variable);
}

void bind_to(const std::vector<int>& cores) {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  for (const int core : cores) CPU_SET(core, &mask);
  sched_setaffinity(0, sizeof mask, &mask);
}

}  // namespace crowdspin::runner
