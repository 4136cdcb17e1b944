#pragma once

#include <mpi.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "crowdspin/core/archive.hpp"

namespace crowdspin::runner {

/// How a run ends early. Every rank holds the same one.
struct Failure {
  int status = 1;
  std::string message;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(status, message);
  }
};

/// The MPI ranks. Without a launcher there is one, and MPI is never started.
///
/// No rank can be left waiting: each collective call begins with `agree`, and a rank that fails
/// anywhere else answers it with `fail`.
class World {
 public:
  World();
  ~World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }
  /// MPI_COMM_NULL for a single rank.
  [[nodiscard]] MPI_Comm communicator() const { return size_ > 1 ? MPI_COMM_WORLD : MPI_COMM_NULL; }
  /// What this rank has handed to collective calls so far.
  [[nodiscard]] std::size_t bytes_sent() const { return bytes_sent_; }

  /// Throws the Failure of the lowest rank that has called `fail`.
  void agree();
  /// Tells the other ranks, and returns the Failure that all of them end with.
  Failure fail(Failure own);

  /// The root's bytes, on every rank.
  Bytes broadcast(Bytes bytes);
  /// Each rank's bytes, on every rank.
  std::vector<Bytes> all_gather(Bytes bytes);
  /// Each rank's bytes, on the root alone. They may be large.
  std::vector<Bytes> gather(Bytes bytes);
  /// Replaces the values by their sums over the ranks.
  void sum(std::span<std::int64_t> values);

 private:
  [[nodiscard]] int lowest_failed_rank(bool failed) const;

  bool started_mpi_ = false;
  int rank_ = 0;
  int size_ = 1;
  std::size_t bytes_sent_ = 0;
};

std::string mpi_version();

}  // namespace crowdspin::runner
