#include "crowdspin/network/network.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::network {
namespace {

/// Drops self-ties and ties of weight 0.
void drop_idle_ties(TieList& list, Cleaning& cleaning) {
  const bool weighted = !list.weights.empty();
  std::size_t kept = 0;
  for (std::size_t index = 0; index < list.ties.size(); ++index) {
    if (list.ties[index].from == list.ties[index].to) {
      ++cleaning.self_ties;
    } else if (weighted && list.weights[index] == 0) {
      ++cleaning.zero_weights;
    } else {
      if (weighted) list.weights[kept] = list.weights[index];
      list.ties[kept++] = list.ties[index];
    }
  }
  list.ties.resize(kept);
  if (weighted) list.weights.resize(kept);
}

/// A pair's total weight in each of the directions in which it was listed.
struct ListedPair {
  Node other;
  double forward;
  double backward;
};

/// Groups entries by the node that they belong to, then sorts and merges each node's.
template <class Entry, class MakeEntry, class MergeRow>
std::vector<Entry> merged_rows(const TieList& list, std::vector<std::uint32_t>& first,
                               MakeEntry make_entry, MergeRow merge_row) {
  std::vector<std::uint32_t> next(list.nodes + 1);
  for (const Tie tie : list.ties) {
    ++next[tie.from + 1];
    if (!list.directed) ++next[tie.to + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Entry> entries(next.back());
  for (std::size_t index = 0; index < list.ties.size(); ++index) {
    const Tie tie = list.ties[index];
    entries[next[tie.from]++] = make_entry(tie.to, index, true);
    if (!list.directed) entries[next[tie.to]++] = make_entry(tie.from, index, false);
  }
  first.assign(list.nodes + 1, 0);
  for (std::size_t node = 0, begin = 0; node < list.nodes; begin = next[node++]) {
    const auto row = merge_row(std::span(entries).subspan(begin, next[node] - begin));
    if (first[node] != begin) std::ranges::copy(row, entries.begin() + first[node]);
    first[node + 1] = first[node] + static_cast<std::uint32_t>(row.size());
  }
  entries.resize(first.back());
  return entries;
}

std::span<Node> merge_neighbours(std::span<Node> row) {
  std::ranges::sort(row);
  return {row.begin(), std::unique(row.begin(), row.end())};
}

std::span<ListedPair> merge_pairs(std::span<ListedPair> row) {
  std::ranges::sort(row, [](const ListedPair& a, const ListedPair& b) {
    return std::tie(a.other, a.forward, a.backward) < std::tie(b.other, b.forward, b.backward);
  });
  std::size_t kept = 0;
  for (const ListedPair pair : row) {
    if (kept > 0 && row[kept - 1].other == pair.other) {
      row[kept - 1].forward += pair.forward;
      row[kept - 1].backward += pair.backward;
    } else {
      row[kept++] = pair;
    }
  }
  return row.first(kept);
}

}  // namespace

Network::Network(TieList list)
    : nodes_(list.nodes), directed_(list.directed), names_(std::move(list.names)) {
  drop_idle_ties(list, cleaning_);
  if (nodes_ > max_nodes || list.ties.size() > max_arcs / (directed_ ? 1 : 2)) {
    throw InputError("The network is too large: the limits are {} nodes and {} arcs.",
                     with_commas(max_nodes), with_commas(max_arcs));
  }
  store_arcs(list);
  cleaning_.repeats = list.ties.size() - ties();
  const bool equal_weights =
      std::ranges::adjacent_find(weights_, std::not_equal_to()) == weights_.end();
  if (equal_weights) weights_ = std::vector<double>();
  if (equal_weights && neighbours_.size() == nodes_ * (nodes_ - 1)) {
    first_arc_ = std::vector<std::uint32_t>();
    neighbours_ = std::vector<Node>();
  }
}

void Network::store_arcs(const TieList& list) {
  if (list.weights.empty()) {
    const auto neighbour = [](Node other, std::size_t, bool) { return other; };
    neighbours_ = merged_rows<Node>(list, first_arc_, neighbour, merge_neighbours);
    return;
  }
  const auto listed = [&](Node other, std::size_t index, bool forward) {
    const double weight = list.weights[index];
    return ListedPair{other, forward ? weight : 0, forward ? 0 : weight};
  };
  const auto pairs = merged_rows<ListedPair>(list, first_arc_, listed, merge_pairs);
  const bool mirrored = std::ranges::all_of(pairs, [](const ListedPair& pair) {
    return pair.forward == 0 || pair.backward == 0 || pair.forward == pair.backward;
  });
  neighbours_.reserve(pairs.size());
  weights_.reserve(pairs.size());
  for (const auto& [other, forward, backward] : pairs) {
    neighbours_.push_back(other);
    weights_.push_back(mirrored ? std::max(forward, backward) : forward + backward);
  }
  if (!std::isfinite(std::reduce(weights_.begin(), weights_.end()))) {
    throw InputError("The weights of the ties are too large to add up. Divide them by a constant.");
  }
}

Network Network::clique(std::size_t nodes) {
  Network network;
  network.nodes_ = nodes;
  return network;
}

std::size_t Network::arcs() const {
  return is_clique() ? nodes_ * (nodes_ - 1) : neighbours_.size();
}

double Network::bytes() const {
  return static_cast<double>(names_.size() * sizeof(std::string) +
                             weights_.size() * sizeof(double) +
                             (first_arc_.size() + neighbours_.size()) * sizeof(Node));
}

std::string Network::name(Node node) const {
  return names_.empty() ? std::to_string(node + 1) : names_[node];
}

std::vector<std::size_t> Network::audiences() const {
  std::vector<std::size_t> counts(nodes_, is_clique() ? nodes_ - 1 : 0);
  for (const Node sensed : neighbours_) ++counts[sensed];
  return counts;
}

std::size_t Network::isolated_nodes() const {
  const auto audience = audiences();
  std::size_t isolated = 0;
  for (Node node = 0; node < nodes_; ++node) isolated += degree(node) + audience[node] == 0 ? 1 : 0;
  return isolated;
}

}  // namespace crowdspin::network
