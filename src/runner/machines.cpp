#include "crowdspin/runner/machines.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <memory>
#include <set>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/memory.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/core/vector_target.hpp"
#include "runner/binding.hpp"

namespace crowdspin::runner {
namespace {

/// SLURM's [[days-]hours:]minutes:seconds.
std::optional<double> parse_slurm_time(std::string text) {
  std::ranges::replace(text, '-', ':');
  std::vector<std::string_view> parts = split(text, ':');
  double seconds = 0;
  for (const double unit : {1, 60, 3600, 86400}) {
    if (parts.empty()) break;
    const std::optional<double> count = parse_number(parts.back());
    if (!count) return std::nullopt;
    seconds += *count * unit;
    parts.pop_back();
  }
  return seconds;
}

struct Placement {
  std::string host;
  std::string cpu_model;
  std::vector<int> cores;
  std::vector<int> launcher_cores;  ///< Those of mpirun, if that has started the rank.
  bool bound_unasked = false;
  VectorTargets targets = 0;
  int threads = 0;  ///< As the caller or OMP_NUM_THREADS asks, or 0.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(host, cpu_model, cores, launcher_cores, bound_unasked, targets, threads);
  }
};

std::string read_cpu_model() {
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line) && !line.empty();) {
    if (line.starts_with("model name")) return std::string(split(line, ':').back());
  }
  return "unknown";
}

Placement own_placement(std::optional<std::size_t> threads) {
  static const std::string cpu_model = read_cpu_model();
  Placement own{.host = "",
                .cpu_model = cpu_model,
                .cores = allowed_cores(),
                .launcher_cores = mpirun_cores(),
                .bound_unasked = is_bound_unasked()};
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  own.host = host.data();
  for (const VectorTargets target : available_vector_targets()) own.targets |= target;
  if (std::getenv("OMP_NUM_THREADS") != nullptr) own.threads = omp_get_max_threads();
  if (threads) own.threads = static_cast<int>(*threads);
  return own;
}

}  // namespace

std::optional<double> environment_number(const char* name) {
  const char* const text = std::getenv(name);
  return text == nullptr ? std::nullopt : parse_number(text);
}

std::optional<double> allocation_seconds_left() {
  const std::optional<double> job = environment_number("SLURM_JOB_ID");
  if (!job) return std::nullopt;
  if (const std::optional<double> end = environment_number("SLURM_JOB_END_TIME")) {
    return *end - static_cast<double>(std::time(nullptr));
  }
  // SLURM sets that variable from version 23.02. An array's number can name all of its jobs.
  const std::string query =
      fmt::format("timeout 10 squeue -h -j {:.0f} -o '%A %L' 2>/dev/null", *job);
  const std::unique_ptr<FILE, int (*)(FILE*)> answer(popen(query.c_str(), "r"), pclose);
  std::array<char, 128> line{};
  while (answer && std::fgets(line.data(), line.size(), answer.get()) != nullptr) {
    const std::vector<std::string_view> fields = split(line.data(), ' ');
    if (parse_number(fields[0]) == job) return parse_slurm_time(std::string(fields.back()));
  }
  return std::nullopt;
}

Machines settle_machines(World& world, const std::string& wanted_target,
                         std::optional<std::size_t> threads) {
  struct Host {
    int ranks = 0;
    std::set<int> cores;
  };
  std::vector<Placement> ranks;
  std::map<std::string, Host> hosts;
  for (const Bytes& bytes : world.all_gather(pack(own_placement(threads)))) {
    const Placement& rank = ranks.emplace_back(unpack<Placement>(bytes));
    ++hosts[rank.host].ranks;
    hosts[rank.host].cores.insert(rank.cores.begin(), rank.cores.end());
  }

  Machines machines;
  std::set<std::string> models;
  VectorTargets common = ~VectorTargets{0};
  for (Placement& rank : ranks) {
    const Host& host = hosts[rank.host];
    const bool leaves_cores_idle = host.cores.size() < rank.launcher_cores.size();
    if (leaves_cores_idle && rank.bound_unasked) {
      rank.cores = rank.launcher_cores;
      if (&rank == &ranks[world.rank()]) bind_to(rank.cores);
    } else if (leaves_cores_idle && rank.threads == 0) {
      machines.warning = fmt::format(
          "the ranks are bound to {} of a machine's {} cores. mpirun --bind-to none uses them all.",
          host.cores.size(), rank.launcher_cores.size());
    }
    const int cores = static_cast<int>(rank.cores.size());
    const int shared = std::max(cores, static_cast<int>(host.cores.size()));
    const int fair_share = std::min(cores, shared / host.ranks);
    if (rank.threads > std::max(cores, 1)) {
      machines.warning = fmt::format(
          "{} threads are squeezed onto {}, which slows the run. Use mpirun --map-by "
          "slot:PE={} (or --bind-to none), srun --cpus-per-task={}, or a smaller OMP_NUM_THREADS.",
          rank.threads, count_of(cores, "core"), rank.threads, rank.threads);
    }
    if (rank.threads == 0) rank.threads = std::max(fair_share, 1);
    models.insert(rank.cpu_model);
    common &= rank.targets;
  }
  machines.cpu_models.assign(models.begin(), models.end());
  machines.threads = ranks[world.rank()].threads;
  omp_set_num_threads(machines.threads);
  share_memory_among(hosts[ranks[world.rank()].host].ranks);
  choose_vector_target(wanted_target, common);
  return machines;
}

}  // namespace crowdspin::runner
