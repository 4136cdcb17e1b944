#include "crowdspin/core/parallel.hpp"

#include <omp.h>

#include <exception>

#include "crowdspin/core/interruption.hpp"

namespace crowdspin {

void parallel_for(std::size_t blocks, const std::function<void(std::size_t)>& work) {
  if (blocks < 2 || omp_in_parallel() != 0 || omp_get_max_threads() == 1) {
    for (std::size_t block = 0; block < blocks; ++block) {
      check_interruption();
      work(block);
    }
    return;
  }
  std::exception_ptr failure;
  std::size_t failed_block = blocks;
  const std::atomic<bool>* const request = Interruptible::current();
#pragma omp parallel for schedule(dynamic)
  for (std::size_t block = 0; block < blocks; ++block) {
    try {
      const Interruptible inherited(request);
      check_interruption();
      work(block);
    } catch (...) {
#pragma omp critical(crowdspin_parallel_failure)
      if (block < failed_block) {
        failed_block = block;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace crowdspin
