#pragma once

#include <cstddef>
#include <functional>

namespace crowdspin {

/// Calls `work` for each block below `blocks`, on all threads unless they are already busy with
/// tasks. For results to be the same on any number of threads, the blocks must not depend on that
/// number, and their results must be combined in order. The lowest block's exception is rethrown.
void parallel_for(std::size_t blocks, const std::function<void(std::size_t)>& work);

}  // namespace crowdspin
