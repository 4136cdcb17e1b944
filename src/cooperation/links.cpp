#include "cooperation/links.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "crowdspin/core/error.hpp"

namespace crowdspin::cooperation {
namespace {

using network::Network;
using network::Node;

/// Calls visit(i, j, 0) for every pair without an arc.
template <class Visit>
void for_each_missing_arc(const Network& network, const Visit& visit) {
  for (Node node = 0; node < network.nodes(); ++node) {
    auto row = network.neighbours(node);
    for (Node other = 0; other < network.nodes(); ++other) {
      if (!row.empty() && row.front() == other) {
        row = row.subspan(1);
      } else if (other != node) {
        visit(node, other, 0);
      }
    }
  }
}

/// A row that ends where the processor did not expect costs as much as `surprise` neighbours.
/// This is the length to which shorter rows are best padded, so that most rows end alike.
std::uint32_t best_shortest_row(const std::vector<std::uint32_t>& lengths, std::size_t surprise) {
  constexpr std::uint32_t longest = 8 * row_padding;
  std::uint32_t best = 0;
  std::size_t least_cost = SIZE_MAX;
  for (std::uint32_t shortest = 0; shortest <= longest; shortest += row_padding) {
    std::size_t cost = 0;
    for (const std::uint32_t length : lengths)
      cost += length > shortest ? length + surprise : shortest;
    if (cost < least_cost) std::tie(best, least_cost) = std::pair{shortest, cost};
  }
  return best;
}

/// Makes rows of at least these lengths, all padding, and returns where each starts.
std::vector<std::uint32_t> lay_out_rows(Group& group, std::vector<std::uint32_t> lengths) {
  const bool weighted = group.ties == Group::Ties::weighted;
  for (std::uint32_t& length : lengths)
    length = (length + row_padding - 1) / row_padding * row_padding;
  const std::uint32_t shortest = best_shortest_row(lengths, weighted ? 4 : 16);
  std::vector<std::uint32_t> starts(lengths.size());
  std::size_t size = 0;
  for (std::size_t index = 0; index < lengths.size(); ++index) {
    Member& member = group.members[index];
    member.count = std::max(lengths[index], shortest);
    member.first = starts[index] = static_cast<std::uint32_t>(size);
    size += member.count;
  }
  if (size > UINT32_MAX) throw InputError("The network has too many ties to sample.");
  group.neighbours.assign(size, static_cast<std::uint32_t>(group.members.size()));
  group.weights.assign(weighted ? size : 0, 0);
  return starts;
}

}  // namespace

Fields fields_of(const Network& network, const std::vector<double>& behaviour) {
  const std::size_t nodes = behaviour.size();
  Fields fields{std::vector<double>(nodes), std::vector<double>(nodes)};
  if (network.is_clique() && nodes > 1) {
    const double sum = std::reduce(behaviour.begin(), behaviour.end());
    for (Node node = 0; node < nodes; ++node) {
      fields.sensed[node] = (sum - behaviour[node]) / static_cast<double>(nodes - 1);
    }
    fields.sensing = fields.sensed;
  }
  for_each_arc(network, [&](Node from, Node to, double weight) {
    fields.sensed[from] += weight * behaviour[to];
    fields.sensing[to] += weight * behaviour[from];
  });
  return fields;
}

void link_members(Group& group, const Network& network, const std::vector<std::uint32_t>& member_of,
                  bool total) {
  const bool append_reverse = total && network.directed();
  const auto for_each_link = [&](const auto& visit) {
    const auto among_members = [&](Node from, Node to, double weight) {
      const std::uint32_t a = member_of[from];
      const std::uint32_t b = member_of[to];
      if (a != no_member && b != no_member) visit(a, b, static_cast<float>(weight));
    };
    if (group.ties == Group::Ties::all_but) return for_each_missing_arc(network, among_members);
    for_each_arc(network, among_members);
  };
  std::vector<std::uint32_t> lengths(group.members.size());
  for_each_link([&](std::uint32_t a, std::uint32_t b, float) {
    ++lengths[a];
    if (append_reverse) ++lengths[b];
  });
  std::vector<std::uint32_t> next = lay_out_rows(group, std::move(lengths));
  const bool weighted = group.ties == Group::Ties::weighted;
  // Undirected rows are sorted, so the arcs that end in b come in the order of b's own row.
  std::vector<std::uint32_t> next_reverse = next;
  for_each_link([&](std::uint32_t a, std::uint32_t b, float weight) {
    if (weighted) group.weights[next[a]] += weight;
    group.neighbours[next[a]++] = b;
    if (append_reverse) {
      group.weights[next[b]] = weight;
      group.neighbours[next[b]++] = a;
    } else if (total) {
      group.weights[next_reverse[b]++] += weight;
    }
  });
}

}  // namespace crowdspin::cooperation
