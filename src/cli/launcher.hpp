#pragma once

#include "crowdspin/runner/world.hpp"

namespace crowdspin::cli {

/// Starts MPI for as long as it lives, if mpirun or srun started this process as a rank.
/// CROWDSPIN_MPI, 0 or 1, overrides that.
class MpiSession {
 public:
  MpiSession();
  ~MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;

  [[nodiscard]] MPI_Comm communicator() const { return started_ ? MPI_COMM_WORLD : MPI_COMM_NULL; }

 private:
  bool started_;
};

/// False in all but one of the processes that a launcher started, whether or not MPI joins them.
bool is_first_process();

/// Refuses a launcher that has started several copies that know nothing of each other.
void refuse_lone_copies(const runner::World& world);

}  // namespace crowdspin::cli
