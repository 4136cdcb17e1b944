#include "crowdspin/runner/world.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <numeric>
#include <utility>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/interruption.hpp"

namespace crowdspin::runner {
namespace {

/// MPI counts in `int`, so long arrays go in pieces.
template <class T, class Call>
void in_pieces(std::span<T> values, const Call& call) {
  constexpr std::size_t piece = (std::size_t{1} << 30) / sizeof(T);
  for (std::size_t start = 0; start < values.size(); start += piece) {
    call(values.data() + start, static_cast<int>(std::min(piece, values.size() - start)));
  }
}

}  // namespace

void World::broadcast_from(int sender, Bytes& bytes) const {
  std::uint64_t size = bytes.size();
  MPI_Bcast(&size, 1, MPI_UINT64_T, sender, ranks_);
  try {
    bytes.resize(size);
  } catch (const std::bad_alloc&) {
    std::fputs("crowdspin: out of memory. Give each rank more.\n", stderr);
    MPI_Abort(ranks_, 1);  // The other ranks are already inside the call.
  }
  in_pieces(std::span(bytes),
            [&](char* data, int count) { MPI_Bcast(data, count, MPI_BYTE, sender, ranks_); });
}

std::vector<std::uint64_t> World::sizes_on_ranks(std::uint64_t own) const {
  std::vector<std::uint64_t> sizes(size_);
  MPI_Allgather(&own, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, ranks_);
  return sizes;
}

World::World(MPI_Comm communicator) : ranks_(communicator) {
  if (ranks_ == MPI_COMM_NULL) return;
  MPI_Comm_rank(ranks_, &rank_);
  MPI_Comm_size(ranks_, &size_);
}

int World::lowest_failed_rank(bool failed) const {
  int lowest = failed ? rank_ : size_;
  MPI_Allreduce(MPI_IN_PLACE, &lowest, 1, MPI_INT, MPI_MIN, ranks_);
  return lowest;
}

void World::agree() {
  if (size_ == 1) return;
  const int failed = lowest_failed_rank(false);
  if (failed == size_) return;
  Bytes bytes;
  broadcast_from(failed, bytes);
  throw unpack<Failure>(bytes);
}

Failure World::fail() {
  try {
    throw;
  } catch (const Failure& agreed) {
    return agreed;
  } catch (const InputError& error) {
    return spread({Failure::bad_input, error.what()});
  } catch (const Interrupted& error) {
    return spread({Failure::stopped, error.what()});
  } catch (const std::bad_alloc&) {
    return spread(
        {Failure::error, "out of memory. Give the job more, or use fewer ranks or threads."});
  } catch (const std::exception& error) {
    return spread({Failure::error, error.what()});
  }
}

Failure World::spread(Failure own) {
  if (size_ == 1) return own;
  if (!is_root()) own.message = "rank " + std::to_string(rank_) + ": " + own.message;
  Bytes bytes = pack(own);
  broadcast_from(lowest_failed_rank(true), bytes);
  return unpack<Failure>(bytes);
}

Bytes World::broadcast(Bytes bytes) {
  if (size_ == 1) return bytes;
  agree();
  if (is_root()) bytes_sent_ += bytes.size();
  broadcast_from(0, bytes);
  return bytes;
}

std::vector<Bytes> World::all_gather(Bytes bytes) {
  if (size_ == 1) return Ranks::gather(std::move(bytes));
  agree();
  bytes_sent_ += bytes.size();
  const std::vector<std::uint64_t> sizes = sizes_on_ranks(bytes.size());
  const std::uint64_t total = std::reduce(sizes.begin(), sizes.end());
  if (total > INT_MAX)
    throw std::runtime_error("one round's results exceed 2 GB. Use fewer ranks.");
  const std::vector<int> counts(sizes.begin(), sizes.end());
  std::vector<int> starts(size_);
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  Bytes joined(total, '\0');
  agree();
  MPI_Allgatherv(bytes.data(), counts[rank_], MPI_BYTE, joined.data(), counts.data(), starts.data(),
                 MPI_BYTE, ranks_);
  std::vector<Bytes> all(size_);
  for (int r = 0; r < size_; ++r) all[r] = joined.substr(starts[r], counts[r]);
  return all;
}

std::vector<Bytes> World::gather(Bytes bytes) {
  if (size_ == 1) return Ranks::gather(std::move(bytes));
  agree();
  bytes_sent_ += bytes.size();
  const std::vector<std::uint64_t> sizes = sizes_on_ranks(bytes.size());
  std::vector<Bytes> all;
  if (is_root()) {
    all = Ranks::gather(std::exchange(bytes, {}));
    for (int r = 1; r < size_; ++r) all.emplace_back(sizes[r], '\0');
  }
  agree();
  in_pieces(std::span(bytes),
            [&](char* data, int count) { MPI_Send(data, count, MPI_BYTE, 0, 0, ranks_); });
  for (int r = 1; r < std::ssize(all); ++r) {
    in_pieces(std::span(all[r]), [&](char* data, int count) {
      MPI_Recv(data, count, MPI_BYTE, r, 0, ranks_, MPI_STATUS_IGNORE);
    });
  }
  return all;
}

void World::sum(std::span<std::int64_t> values) {
  if (size_ == 1 || values.empty()) return;
  agree();
  bytes_sent_ += values.size_bytes();
  in_pieces(values, [&](std::int64_t* data, int count) {
    MPI_Allreduce(MPI_IN_PLACE, data, count, MPI_INT64_T, MPI_SUM, ranks_);
  });
}

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
}

}  // namespace crowdspin::runner
