#include <algorithm>
#include <cmath>
#include <utility>

#include "crowdspin/core/archive.hpp"
#include "crowdspin/core/checksum.hpp"
#include "crowdspin/core/error.hpp"
#include "inputs/networks/formats.hpp"

namespace crowdspin::inputs {

std::uint64_t Graph::checksum() const {
  return crowdspin::checksum(
      pack(ties.nodes, ties.names, ties.ties, ties.weights, ties.directed, is_matrix));
}

NetworkInput read_graph(Graph graph, const std::string& name, const NetworkRequest& request) {
  NetworkInput input{std::move(graph.ties), graph.is_matrix ? "an adjacency matrix" : "a graph"};
  network::TieList& list = input.ties;
  require_nodes(static_cast<double>(list.nodes), name);
  const auto is_outside = [&](network::Tie tie) {
    return std::max(tie.from, tie.to) >= list.nodes;
  };
  if (std::ranges::any_of(list.ties, is_outside) ||
      (!list.names.empty() && list.names.size() != list.nodes) ||
      (!list.weights.empty() && list.weights.size() != list.ties.size())) {
    throw InputError("{}: its ties, weights and names do not fit its nodes", name);
  }
  for (const double weight : list.weights) {
    if (!std::isfinite(weight) || weight < 0) {
      throw InputError("{} has a weight of {}: weights must be finite, and 0 or more", name,
                       weight);
    }
  }
  if (graph.is_matrix) {
    settle_matrix_direction(input, request.directed);
  } else if (request.directed && !list.directed) {
    throw InputError("--directed does not apply, since {} is undirected: remove it", name);
  }
  if (!list.names.empty()) order_nodes(list, std::exchange(list.names, {}));
  return finished(std::move(input), name, request);
}

}  // namespace crowdspin::inputs
