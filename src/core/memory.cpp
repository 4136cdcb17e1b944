#include "crowdspin/core/memory.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin {
namespace {

std::atomic<int> processes_on_machine = 1;

/// The first number in a file of the kernel's, or `otherwise`.
double number_in(const std::filesystem::path& path, double otherwise) {
  double value = 0;
  return std::ifstream(path) >> value ? value : otherwise;
}

/// SLURM and containers set their limits on a control group (version 1 or 2) or one of its parents.
double within_control_groups(double bytes) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string_view> fields = split(line, ':');
    if (fields.size() != 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    const std::filesystem::path root = std::filesystem::path("/sys/fs/cgroup") / fields[1];
    const char* const file = fields[1].empty() ? "memory.max" : "memory.limit_in_bytes";
    for (auto group = std::filesystem::path(fields[2]).relative_path();;
         group = group.parent_path()) {
      bytes = std::min(bytes, number_in(root / group / file, bytes));
      if (group.empty()) break;
    }
  }
  return bytes;
}

double page_bytes() { return static_cast<double>(sysconf(_SC_PAGESIZE)); }

}  // namespace

double memory_budget() {
  static const double machine =
      within_control_groups(static_cast<double>(sysconf(_SC_PHYS_PAGES)) * page_bytes());
  // Libraries take address space before any work does.
  static const double mapped_at_start = number_in("/proc/self/statm", 0) * page_bytes();
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min(machine / processes_on_machine,
                  static_cast<double>(address_space.rlim_cur) - mapped_at_start);
}

void keep_freed_memory() {
  constexpr int kept_bytes = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kept_bytes);
  mallopt(M_TRIM_THRESHOLD, 2 * kept_bytes);
}

void share_memory_among(int processes) { processes_on_machine = processes; }

void require_memory(double bytes, std::string_view what, std::string_view remedy) {
  const double budget = memory_budget();
  if (bytes > budget) {
    throw InputError("{} needs about {} of memory, but this process may use {}. {}", what,
                     describe_bytes(bytes), describe_bytes(budget), remedy);
  }
}

}  // namespace crowdspin
