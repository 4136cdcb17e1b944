#include "crowdspin/cooperation/group.hpp"

#include <algorithm>

#include "cooperation/links.hpp"

namespace crowdspin::cooperation {
namespace {

using network::Network;
using network::Node;

Group::Ties kind_of_ties(const Network& network, const Model& model) {
  if (network.is_clique()) return Group::Ties::everyone;
  if (network.weighted() || model.scale == EnergyScale::total) return Group::Ties::weighted;
  // The running count of cooperators costs as much as a few neighbours.
  const std::size_t missing = network.nodes() * (network.nodes() - 1) - network.arcs();
  return missing + 4 * network.nodes() < network.arcs() ? Group::Ties::all_but
                                                        : Group::Ties::counted;
}

}  // namespace

Group::Group(const Network& network, const std::vector<Node>& defectors, const Traits& traits,
             const Model& model)
    : nodes(network.nodes()), ties(kind_of_ties(network, model)) {
  const double jump = 2 * model.values.offset();
  std::vector<double> rest(nodes);
  for (Node node = 0; node < nodes; ++node) {
    rest[node] = trait_or(traits.bias, node, model.values.bias()) - model.values.offset();
  }
  std::vector<std::uint32_t> member_of(nodes);
  for (const Node node : defectors) {
    member_of[node] = no_member;
    rest[node] = -model.values.defect;
  }

  for (const Node node : traits.committed) {
    member_of[node] = no_member;
    rest[node] += jump;
  }

  const Fields fields = fields_of(network, rest);
  const bool total = model.scale == EnergyScale::total;
  for (Node node = 0; node < nodes; ++node) {
    const double norm = trait_or(traits.norm, node, 0);
    all_defect_energy -= rest[node] * (fields.sensed[node] + norm);
    if (is_held(network, traits, node)) member_of[node] = no_member;
    if (member_of[node] == no_member) continue;
    member_of[node] = static_cast<std::uint32_t>(members.size());
    node_of_member.push_back(node);

    const auto degree = static_cast<double>(std::max<std::size_t>(network.degree(node), 1));
    const double slope = jump * jump * (ties == Ties::weighted ? 1 : model.coupling() / degree);
    const double field = fields.sensed[node] + norm;
    const double total_field = field + fields.sensing[node];
    const double turmoil = trait_or(traits.turmoil, node, 1);
    members.push_back({0, 0, static_cast<float>(-jump * (total ? total_field : field) / slope),
                       static_cast<float>(turmoil / slope)});
    energies.push_back(
        {static_cast<float>(-slope / model.coupling()), static_cast<float>(-jump * total_field)});
  }
  link_members(*this, network, member_of, total);
}

double Group::bytes(const Network& network, const Model& model) {
  const auto nodes = static_cast<double>(network.nodes());
  if (network.is_clique()) return 80 * nodes;
  const double links =
      static_cast<double>(network.arcs()) * (network.directed() ? model.coupling() : 1);
  const double link_bytes = kind_of_ties(network, model) == Ties::weighted ? 8 : 4;
  return 80 * nodes + link_bytes * (links + nodes * 2 * row_padding);
}

bool is_held(const Network& network, const Traits& traits, Node node) {
  return network.degree(node) == 0 && trait_or(traits.norm, node, 0) == 0;
}

HeldNodes held_nodes(const Network& network, const Traits& traits) {
  HeldNodes held;
  for (Node node = 0; node < network.nodes(); ++node) {
    held.count += is_held(network, traits, node) ? 1 : 0;
  }
  if (held.count == 0 || !network.directed()) return held;
  double all = 0;
  for_each_arc(network, [&](Node, Node to, double weight) {
    all += weight;
    if (is_held(network, traits, to)) held.attention += weight;
  });
  if (all > 0) held.attention /= all;
  return held;
}

}  // namespace crowdspin::cooperation
