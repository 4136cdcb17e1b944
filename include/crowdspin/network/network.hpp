#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace crowdspin::network {

using Node = std::uint32_t;

inline constexpr std::size_t max_nodes = 100'000'000;
/// An undirected tie is two arcs.
inline constexpr std::size_t max_arcs = 2'000'000'000;

/// In a directed network `from` senses `to`.
struct Tie {
  Node from;
  Node to;
};

/// Ties as a file or a generator lists them, self-ties and repeats included.
struct TieList {
  std::size_t nodes = 0;
  std::vector<std::string> names;  ///< One for each node, or none: then nodes are called 1, 2, ...
  std::vector<Tie> ties;
  std::vector<double> weights;  ///< One for each tie, finite and not negative, or none.
  bool directed = false;
};

/// What was left out of a tie list.
struct Cleaning {
  std::size_t self_ties = 0;
  std::size_t zero_weights = 0;
  std::size_t repeats = 0;  ///< Without direction, a-b and b-a are repeats too.
};

/// Who senses whom, without self-ties or repeats.
class Network {
 public:
  Network() = default;

  /// Unweighted repeats become one tie. The weights of repeats are added, but an undirected list
  /// that gives ties in both directions, always with equal weights, is only mirroring them.
  explicit Network(TieList list);

  /// Everyone senses everyone. Its ties are not stored.
  static Network clique(std::size_t nodes);

  [[nodiscard]] std::size_t nodes() const { return nodes_; }
  [[nodiscard]] std::size_t arcs() const;
  [[nodiscard]] std::size_t ties() const { return directed_ ? arcs() : arcs() / 2; }
  [[nodiscard]] bool directed() const { return directed_; }
  [[nodiscard]] bool weighted() const { return !weights_.empty(); }
  /// True as well for a list in which every pair has a tie of one weight.
  [[nodiscard]] bool is_clique() const { return first_arc_.empty(); }
  [[nodiscard]] const Cleaning& cleaning() const { return cleaning_; }

  [[nodiscard]] std::string name(Node node) const;

  /// How many others `node` senses.
  [[nodiscard]] std::size_t degree(Node node) const {
    return is_clique() ? nodes_ - 1 : first_arc_[node + 1] - first_arc_[node];
  }
  /// Those whom `node` senses, in rising order. Not for cliques.
  [[nodiscard]] std::span<const Node> neighbours(Node node) const {
    return std::span(neighbours_).subspan(first_arc_[node], degree(node));
  }
  /// The weight of the tie to `neighbours(node)[index]`.
  [[nodiscard]] double weight(Node node, std::size_t index) const {
    return weighted() ? weights_[first_arc_[node] + index] : 1;
  }

  /// For each node, how many others sense it.
  [[nodiscard]] std::vector<std::size_t> audiences() const;
  /// Nodes with no tie in either direction.
  [[nodiscard]] std::size_t isolated_nodes() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(nodes_, directed_, names_, first_arc_, neighbours_, weights_, cleaning_);
  }

  [[nodiscard]] double bytes() const;

 private:
  void store_arcs(const TieList& list);

  std::size_t nodes_ = 0;
  bool directed_ = false;
  std::vector<std::string> names_;
  std::vector<std::uint32_t> first_arc_;
  std::vector<Node> neighbours_;
  std::vector<double> weights_;
  Cleaning cleaning_;
};

}  // namespace crowdspin::network
