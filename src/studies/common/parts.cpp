#include "studies/common/parts.hpp"

#include <numeric>

#include "crowdspin/core/collect.hpp"

namespace crowdspin::studies {

Catalogue parts_datasets() {
  using enum tasks::Drift;
  using Kind = tasks::Axis::Kind;
  return {
      {{"/node/name", "node", "text", rounding, "Each node's name"},
       {"/node/degree", "node", "1", rounding, "How many it senses; absent for a redrawn network"},
       {"/node/community", "node", "index", rounding, "Its community, if there are several"},
       {"/community/name", "community", "text", rounding,
        "Each community's name, if there are several"},
       {"/community/size", "community", "1", rounding, "Its members"}},
      {{"node", Kind::values, "/node/name"}, {"community", Kind::values, "/community/name"}}};
}

void plan_parts(std::vector<Stage>& stages, const cooperation::Ensemble& ensemble,
                const network::Communities& known) {
  if (!known.names.empty() || ensemble.network().is_clique() || ensemble.redraws_network()) return;
  const auto arcs = static_cast<double>(ensemble.network().arcs());
  stages.push_back({.name = "communities", .task_seconds = 1e-6 * arcs, .task_bytes = 100 * arcs});
}

std::vector<Parts> put_parts(Job& job, const cooperation::Ensemble& ensemble,
                             network::Communities known) {
  const network::Network& network = ensemble.network();
  std::vector<Stage> louvain;
  plan_parts(louvain, ensemble, known);
  if (!louvain.empty()) {
    const auto find = [&](Task&) {
      return network::find_communities(network, job.key("communities"));
    };
    known = network::Communities::numbered(job.run(louvain[0], find).rows[0]);
  }

  std::vector<network::Node> nodes(network.nodes());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::vector<Parts> all{{{nodes, names_of(network, nodes)}, "/node"}};
  if (!ensemble.redraws_network()) {
    job.put("/node/degree", each(nodes, [&](network::Node node) { return network.degree(node); }));
  }
  if (known.names.size() > 1) {
    std::vector<std::size_t> sizes(known.names.size());
    for (const std::uint32_t community : known.of_node) ++sizes[community];
    job.put("/node/community", known.of_node);
    job.put("/community/size", sizes);
    all.push_back({std::move(known), "/community"});
  }
  for (const Parts& parts : all) job.put(parts.path + "/name", parts.names);
  return all;
}

std::vector<std::string> names_of(const network::Network& network,
                                  const std::vector<network::Node>& nodes) {
  return each(nodes, [&](network::Node node) { return network.name(node); });
}

}  // namespace crowdspin::studies
