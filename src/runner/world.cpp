#include "crowdspin/runner/world.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <numeric>
#include <utility>

#include "crowdspin/runner/launch.hpp"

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

void broadcast_from(int sender, Bytes& bytes) {
  std::uint64_t size = bytes.size();
  MPI_Bcast(&size, 1, MPI_UINT64_T, sender, MPI_COMM_WORLD);
  try {
    bytes.resize(size);
  } catch (const std::bad_alloc&) {
    std::fputs("crowdspin: out of memory. Give each rank more.\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);  // The other ranks are already inside the call.
  }
  in_pieces(std::span(bytes), [sender](char* data, int count) {
    MPI_Bcast(data, count, MPI_BYTE, sender, MPI_COMM_WORLD);
  });
}

std::vector<std::uint64_t> sizes_on_ranks(std::uint64_t own, int ranks) {
  std::vector<std::uint64_t> sizes(ranks);
  MPI_Allgather(&own, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);
  return sizes;
}

std::vector<Bytes> only(Bytes bytes) {
  std::vector<Bytes> all;
  all.push_back(std::move(bytes));
  return all;
}

}  // namespace

World::World() : started_mpi_(has_launcher()) {
  if (!started_mpi_) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
}

World::~World() {
  if (!started_mpi_) return;
  // The first non-zero exit kills the other ranks, so the root must have had its say by then.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

int World::lowest_failed_rank(bool failed) const {
  int lowest = failed ? rank_ : size_;
  MPI_Allreduce(MPI_IN_PLACE, &lowest, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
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

Failure World::fail(Failure own) {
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
  if (size_ == 1) return only(std::move(bytes));
  agree();
  bytes_sent_ += bytes.size();
  const std::vector<std::uint64_t> sizes = sizes_on_ranks(bytes.size(), size_);
  const std::uint64_t total = std::reduce(sizes.begin(), sizes.end());
  if (total > INT_MAX)
    throw std::runtime_error("one round's results exceed 2 GB. Use fewer ranks.");
  const std::vector<int> counts(sizes.begin(), sizes.end());
  std::vector<int> starts(size_);
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  Bytes joined(total, '\0');
  agree();
  MPI_Allgatherv(bytes.data(), counts[rank_], MPI_BYTE, joined.data(), counts.data(), starts.data(),
                 MPI_BYTE, MPI_COMM_WORLD);
  std::vector<Bytes> all(size_);
  for (int r = 0; r < size_; ++r) all[r] = joined.substr(starts[r], counts[r]);
  return all;
}

std::vector<Bytes> World::gather(Bytes bytes) {
  if (size_ == 1) return only(std::move(bytes));
  agree();
  bytes_sent_ += bytes.size();
  const std::vector<std::uint64_t> sizes = sizes_on_ranks(bytes.size(), size_);
  std::vector<Bytes> all;
  if (is_root()) {
    all = only(std::exchange(bytes, {}));
    for (int r = 1; r < size_; ++r) all.emplace_back(sizes[r], '\0');
  }
  agree();
  in_pieces(std::span(bytes),
            [](char* data, int count) { MPI_Send(data, count, MPI_BYTE, 0, 0, MPI_COMM_WORLD); });
  for (int r = 1; r < std::ssize(all); ++r) {
    in_pieces(std::span(all[r]), [r](char* data, int count) {
      MPI_Recv(data, count, MPI_BYTE, r, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    });
  }
  return all;
}

void World::sum(std::span<std::int64_t> values) {
  if (size_ == 1 || values.empty()) return;
  agree();
  bytes_sent_ += values.size_bytes();
  in_pieces(values, [](std::int64_t* data, int count) {
    MPI_Allreduce(MPI_IN_PLACE, data, count, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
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
