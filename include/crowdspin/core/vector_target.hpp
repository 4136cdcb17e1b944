#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace crowdspin {

/// Highway's bit for an instruction set, or several together. Lower bits are better targets.
using VectorTargets = std::int64_t;

/// The targets that this build has and this CPU can run, best first.
std::vector<VectorTargets> available_vector_targets();

/// Makes kernels use the best available target among `allowed`. Not while kernels are running.
void restrict_vector_targets(VectorTargets allowed);

/// The same for the target of that name, which must be among `allowed`; the best one for no name.
void choose_vector_target(std::string_view name, VectorTargets allowed = ~VectorTargets{0});

VectorTargets current_vector_target();
std::string vector_target_name(VectorTargets target);

}  // namespace crowdspin
