#include "network/dense_regular.hpp"

#include <bit>
#include <numeric>

#include "crowdspin/core/interruption.hpp"
#include "crowdspin/core/matrix.hpp"

namespace crowdspin::network {
namespace {

class TieBits {
 public:
  explicit TieBits(std::size_t nodes) : words_(nodes, (nodes + 63) / 64) {}

  [[nodiscard]] bool has(std::size_t a, std::size_t b) const {
    return ((words_(a, b / 64) >> (b % 64)) & 1) != 0;
  }

  void flip(std::size_t a, std::size_t b, bool really = true) {
    words_(a, b / 64) ^= std::uint64_t{really} << (b % 64);
    words_(b, a / 64) ^= std::uint64_t{really} << (a % 64);
  }

  /// Deals the neighbours that only one of two nodes has anew, half to each. Every such deal is as
  /// likely as its reverse, so trades lead to all regular networks alike.
  void trade(std::size_t a, std::size_t b, Random& random) {
    unshared_.clear();
    for (std::size_t word = 0; word < words_.columns(); ++word) {
      for (auto bits = words_(a, word) ^ words_(b, word); bits != 0; bits &= bits - 1) {
        const std::size_t node = 64 * word + std::countr_zero(bits);
        if (node != a && node != b) unshared_.push_back(node);
      }
    }
    std::size_t left = unshared_.size();
    std::size_t left_for_a = left / 2;
    for (const std::size_t node : unshared_) {
      const bool goes_to_a = random.below(left--) < left_for_a;
      left_for_a -= goes_to_a ? 1 : 0;
      const bool moves = goes_to_a != has(a, node);
      flip(a, node, moves);
      flip(b, node, moves);
    }
  }

 private:
  Matrix<std::uint64_t> words_;
  std::vector<std::size_t> unshared_;
};

/// Each node is tied to its nearest on a ring, and to the one opposite if the degree is odd.
TieBits regular_ring(std::size_t nodes, std::size_t degree) {
  TieBits ties(nodes);
  for (std::size_t node = 0; node < nodes; ++node) {
    for (std::size_t step = 1; step <= degree / 2; ++step) ties.flip(node, (node + step) % nodes);
    if (degree % 2 == 1 && node < nodes / 2) ties.flip(node, node + nodes / 2);
  }
  return ties;
}

}  // namespace

TieList draw_dense_regular(std::size_t nodes, std::size_t degree, const RandomKey& key) {
  // In a round every node trades once, which about halves what is left of the ring.
  constexpr int rounds = 40;
  TieBits ties = regular_ring(nodes, degree);
  Random random(key);
  std::vector<std::size_t> order(nodes);
  std::iota(order.begin(), order.end(), 0);
  for (int round = 0; round < rounds; ++round) {
    check_interruption();
    random.shuffle(std::span(order));
    for (std::size_t k = 0; k + 1 < nodes; k += 2) ties.trade(order[k], order[k + 1], random);
  }
  TieList list;
  list.nodes = nodes;
  list.ties.reserve(nodes * degree / 2);
  for (Node a = 0; a < nodes; ++a) {
    for (Node b = a + 1; b < nodes; ++b) {
      if (ties.has(a, b)) list.ties.push_back({a, b});
    }
  }
  return list;
}

}  // namespace crowdspin::network
