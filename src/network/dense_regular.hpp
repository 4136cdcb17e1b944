#pragma once

#include "crowdspin/core/random.hpp"
#include "crowdspin/network/network.hpp"

namespace crowdspin::network {

/// A random network in which all nodes have the same degree. It takes a bit for each pair of nodes.
TieList draw_dense_regular(std::size_t nodes, std::size_t degree, const RandomKey& key);

}  // namespace crowdspin::network
