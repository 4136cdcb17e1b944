#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/core/archive.hpp"

namespace crowdspin::tasks {

/// The processes that share a study. Each makes the same calls in the same order. As it stands
/// there is one; runner::World has those of MPI.
class Ranks {
 public:
  virtual ~Ranks() = default;

  [[nodiscard]] virtual int rank() const { return 0; }
  [[nodiscard]] virtual int size() const { return 1; }
  [[nodiscard]] bool is_root() const { return rank() == 0; }

  /// The root's bytes, on every rank.
  virtual Bytes broadcast(Bytes bytes) { return bytes; }
  /// Each rank's bytes, on the root alone. They may be large.
  virtual std::vector<Bytes> gather(Bytes bytes) {
    std::vector<Bytes> all;
    all.push_back(std::move(bytes));
    return all;
  }
  /// Each rank's bytes, on every rank.
  virtual std::vector<Bytes> all_gather(Bytes bytes) { return Ranks::gather(std::move(bytes)); }
  /// Replaces the values by their sums over the ranks.
  virtual void sum(std::span<std::int64_t> /*values*/) {}

  /// Runs `make()` on the root alone, and returns its result, of any type that `pack` takes, on
  /// every rank.
  template <class Make>
  auto once(const Make& make) {
    decltype(make()) value{};
    if (is_root()) value = make();
    if (size() == 1) return value;
    const Bytes bytes = broadcast(is_root() ? pack(value) : Bytes());
    if (!is_root()) unpack_into(bytes, value);
    return value;
  }
};

}  // namespace crowdspin::tasks
