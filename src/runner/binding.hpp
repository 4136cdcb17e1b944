#pragma once

#include <vector>

namespace crowdspin::runner {

/// Those that this process's threads may run on.
std::vector<int> allowed_cores();

/// The cores that Open MPI's launcher has on this machine; none under another launcher.
std::vector<int> mpirun_cores();

/// Whether the binding is only mpirun's default, which is made for programs without threads.
bool is_bound_unasked();

/// For the calling thread, and those that it starts.
void bind_to(const std::vector<int>& cores);

}  // namespace crowdspin::runner
