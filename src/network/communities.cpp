#include "crowdspin/network/communities.hpp"

#include "network/igraph.hpp"

namespace crowdspin::network {

std::vector<std::uint32_t> find_communities(const Network& network, const RandomKey& key) {
  std::vector<std::uint32_t> communities(network.nodes());
  if (network.is_clique()) return communities;

  std::vector<igraph_integer_t> ends;
  std::vector<double> weights;
  for (Node node = 0; node < network.nodes(); ++node) {
    const auto neighbours = network.neighbours(node);
    for (std::size_t index = 0; index < neighbours.size(); ++index) {
      if (!network.directed() && neighbours[index] < node) continue;
      ends.insert(ends.end(), {node, neighbours[index]});
      weights.push_back(network.weight(node, index));
    }
  }

  const IgraphLock lock(key);
  const Igraph graph([&](igraph_t* made) {
    igraph_vector_int_t view{};
    return igraph_create(made, igraph_vector_int_view(&view, ends.data(), std::ssize(ends)),
                         std::ssize(communities), false);
  });
  IgraphOwner<igraph_vector_int_t, igraph_vector_int_destroy> membership(
      [](igraph_vector_int_t* made) { return igraph_vector_int_init(made, 0); });
  igraph_vector_t view{};
  const igraph_vector_t* strengths =
      network.weighted() ? igraph_vector_view(&view, weights.data(), std::ssize(weights)) : nullptr;
  check_igraph(
      igraph_community_multilevel(graph.get(), strengths, 1, membership.get(), nullptr, nullptr));
  check_igraph(igraph_reindex_membership(membership.get(), nullptr, nullptr));
  for (Node node = 0; node < network.nodes(); ++node) {
    communities[node] = static_cast<std::uint32_t>(igraph_vector_int_get(membership.get(), node));
  }
  return communities;
}

Communities Communities::numbered(std::vector<std::uint32_t> of_node) {
  Communities communities{std::move(of_node), {}};
  for (const std::uint32_t community : communities.of_node) {
    while (communities.names.size() <= community) {
      communities.names.push_back(std::to_string(communities.names.size() + 1));
    }
  }
  return communities;
}

}  // namespace crowdspin::network
