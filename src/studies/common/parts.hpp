#pragma once

#include "studies/common/ensemble.hpp"

namespace crowdspin::studies {

/// The nodes, each as a part of its own, or the communities.
struct Parts : network::Communities {
  std::string path;  ///< /node or /community.
};

Catalogue parts_datasets();

/// Adds the search for communities to a plan, if `put_parts` will need it.
void plan_parts(std::vector<Stage>& stages, const cooperation::Ensemble& ensemble,
                const network::Communities& known);
/// Stores what the nodes are, and the communities if there are several, and returns them.
std::vector<Parts> put_parts(Job& job, const cooperation::Ensemble& ensemble,
                             network::Communities known);

std::vector<std::string> names_of(const network::Network& network,
                                  const std::vector<network::Node>& nodes);

}  // namespace crowdspin::studies
