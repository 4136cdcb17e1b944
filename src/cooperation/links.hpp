#pragma once

#include "crowdspin/cooperation/group.hpp"

namespace crowdspin::cooperation {

inline constexpr std::uint32_t no_member = UINT32_MAX;

/// Calls visit(i, j, w_ij) for every stored arc.
template <class Visit>
void for_each_arc(const network::Network& network, const Visit& visit) {
  if (network.is_clique()) return;
  for (network::Node node = 0; node < network.nodes(); ++node) {
    const auto row = network.neighbours(node);
    double strength = 0;
    for (std::size_t index = 0; index < row.size(); ++index) {
      strength += network.weight(node, index);
    }
    const double scale = 1 / strength;
    for (std::size_t index = 0; index < row.size(); ++index) {
      visit(node, row[index], network.weight(node, index) * scale);
    }
  }
}

inline double trait_or(const std::vector<double>& trait, network::Node node, double fallback) {
  return trait.empty() ? fallback : trait[node];
}

struct Fields {
  std::vector<double> sensed;   ///< Sum of w_ij S_j.
  std::vector<double> sensing;  ///< Sum of w_ji S_j.
};

/// The fields on each node, given everyone's behaviour S.
Fields fields_of(const network::Network& network, const std::vector<double>& behaviour);

/// Fills the rows with the couplings among members: w_ij, and on the total scale w_ji too.
void link_members(Group& group, const network::Network& network,
                  const std::vector<std::uint32_t>& member_of, bool total);

}  // namespace crowdspin::cooperation
