#include "crowdspin/core/vector_target.hpp"

#include <hwy/targets.h>

#include <atomic>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin {
namespace {

VectorTargets best_of(VectorTargets targets) { return targets & -targets; }

VectorTargets runnable_targets() {
  static const VectorTargets targets = hwy::SupportedTargets() & HWY_TARGETS;
  return targets;
}

std::atomic<VectorTargets> allowed_targets = ~VectorTargets{0};

}  // namespace

std::vector<VectorTargets> available_vector_targets() {
  std::vector<VectorTargets> targets;
  for (VectorTargets left = runnable_targets(); left != 0; left &= left - 1) {
    targets.push_back(best_of(left));
  }
  return targets;
}

void restrict_vector_targets(VectorTargets allowed) {
  // Calls that change nothing are safe beside running kernels.
  if (allowed_targets.exchange(allowed) == allowed) return;
  // The worse targets stay, for libraries that were built without the best allowed one.
  hwy::DisableTargets(current_vector_target() - 1);
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

void choose_vector_target(std::string_view name, VectorTargets allowed) {
  std::vector<std::string> names;
  for (const VectorTargets target : available_vector_targets()) {
    if ((target & allowed) == 0) continue;
    names.push_back(vector_target_name(target));
    if (name.empty() || lower_case(name) == lower_case(names.back())) {
      restrict_vector_targets(target);
      return;
    }
  }
  throw InputError("--vector-target: these CPUs cannot run {}. They have {}.", quote(name),
                   list_names(names));
}

VectorTargets current_vector_target() { return best_of(runnable_targets() & allowed_targets); }

std::string vector_target_name(VectorTargets target) { return hwy::TargetName(target); }

}  // namespace crowdspin
