#include <algorithm>
#include <cmath>

#include "crowdspin/network/generator.hpp"
#include "network/dense_regular.hpp"
#include "network/igraph.hpp"

namespace crowdspin::network {
namespace {

igraph_integer_t rounded(double value) { return std::llround(value); }

/// Without wrapping round, so that nodes on the border have fewer neighbours.
igraph_error_t make_lattice(igraph_t* graph, const std::vector<double>& sides) {
  std::vector<igraph_integer_t> lengths(sides.size());
  std::ranges::transform(sides, lengths.begin(), rounded);
  igraph_vector_int_t view{};
  igraph_vector_int_view(&view, lengths.data(), std::ssize(lengths));
  return igraph_square_lattice(graph, &view, 1, false, false, nullptr);
}

igraph_error_t make_blocks(igraph_t* graph, const std::vector<double>& parameters, bool directed) {
  const auto count = static_cast<std::size_t>(parameters[0]);
  const double size = parameters[1];
  const double outsiders = size * (parameters[0] - 1);
  std::vector<double> chances(count * count, parameters[3] / std::max(outsiders, 1.0));
  for (std::size_t block = 0; block < count; ++block) {
    chances[block * count + block] = parameters[2] / std::max(size - 1, 1.0);
  }
  const std::vector<igraph_integer_t> sizes(count, rounded(size));
  igraph_matrix_t chance_view{};
  igraph_vector_int_t size_view{};
  igraph_matrix_view(&chance_view, chances.data(), std::ssize(sizes), std::ssize(sizes));
  igraph_vector_int_view(&size_view, sizes.data(), std::ssize(sizes));
  return igraph_sbm_game(graph, rounded(size + outsiders), &chance_view, &size_view, directed,
                         false);
}

}  // namespace

TieList Generator::draw_ties(const RandomKey& key) const {
  const igraph_integer_t nodes = rounded(nodes_);
  const auto& given = parameters_;
  // igraph starts again whenever its pairing gets stuck, which in a dense network is nearly always.
  if (family_ == Family::regular && nodes_ <= 32 * given[1]) {
    return draw_dense_regular(nodes, rounded(given[1]), key);
  }
  const IgraphLock lock(key);
  return list_ties(Igraph([&](igraph_t* graph) {
    switch (family_) {
      case Family::clique:
        return igraph_erdos_renyi_game_gnm(graph, nodes, rounded(stored_ties_ - given[1]), false,
                                           false);
      case Family::er:
        return igraph_erdos_renyi_game_gnm(graph, nodes, rounded(stored_ties_), directed_, false);
      case Family::ba:
        return igraph_barabasi_game(graph, nodes, 1, rounded(given[1] / 2), nullptr, true, 1, false,
                                    IGRAPH_BARABASI_PSUMTREE, nullptr);
      case Family::ws:
        return igraph_watts_strogatz_game(graph, 1, nodes, rounded(given[1] / 2), given[2], false,
                                          false);
      case Family::regular:
        return igraph_k_regular_game(graph, nodes, rounded(given[1]), false, false);
      case Family::lattice:
        return make_lattice(graph, given);
      case Family::blocks:
        return make_blocks(graph, given, directed_);
      case Family::karate:
        break;
    }
    return igraph_famous(graph, "Zachary");
  }));
}

Network Generator::draw(const RandomKey& key) const {
  if (family_ == Family::clique && !random_) return Network::clique(static_cast<Node>(nodes_));
  return Network(draw_ties(key));
}

}  // namespace crowdspin::network
