#pragma once

#include <atomic>
#include <stdexcept>

namespace crowdspin {

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

/// While this lives, the calling thread's work is given up once `*request` is set. Null stands for
/// work that must go on, as when a stop saves a checkpoint.
class Interruptible {
 public:
  explicit Interruptible(const std::atomic<bool>* request);
  ~Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;

  static const std::atomic<bool>* current();

 private:
  const std::atomic<bool>* outer_;
};

/// Throws Interrupted if that has been requested. parallel_for calls it for each block.
void check_interruption();

}  // namespace crowdspin
