#pragma once

#include <mpi.h>

#include <string>

#include "crowdspin/tasks/ranks.hpp"

namespace crowdspin::runner {

/// How a run ends early. Every rank holds the same one.
struct Failure {
  // The program's exit statuses.
  static constexpr int error = 1;
  static constexpr int bad_input = 2;
  static constexpr int stopped = 75;

  int status = error;
  std::string message;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(status, message);
  }
};

/// The ranks of an MPI communicator, which somebody else has started.
///
/// No rank can be left waiting: each collective call begins with `agree`, and a rank that fails
/// anywhere else answers it with `fail`.
class World final : public tasks::Ranks {
 public:
  /// MPI_COMM_NULL stands for one rank, and then MPI is never called.
  explicit World(MPI_Comm communicator = MPI_COMM_NULL);

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  /// MPI_COMM_NULL for a single rank.
  [[nodiscard]] MPI_Comm communicator() const { return size_ > 1 ? ranks_ : MPI_COMM_NULL; }
  /// What this rank has handed to collective calls so far.
  [[nodiscard]] std::size_t bytes_sent() const { return bytes_sent_; }

  /// Throws the Failure of the lowest rank that has called `fail`.
  void agree();
  /// Call it in a catch block. It tells the other ranks, and returns the Failure that all end with.
  Failure fail();

  Bytes broadcast(Bytes bytes) override;
  std::vector<Bytes> all_gather(Bytes bytes) override;
  std::vector<Bytes> gather(Bytes bytes) override;
  void sum(std::span<std::int64_t> values) override;

 private:
  Failure spread(Failure own);
  [[nodiscard]] int lowest_failed_rank(bool failed) const;
  void broadcast_from(int sender, Bytes& bytes) const;
  [[nodiscard]] std::vector<std::uint64_t> sizes_on_ranks(std::uint64_t own) const;

  MPI_Comm ranks_;
  int rank_ = 0;
  int size_ = 1;
  std::size_t bytes_sent_ = 0;
};

std::string mpi_version();

}  // namespace crowdspin::runner
