#pragma once

#include <cstdint>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/network/network.hpp"

namespace crowdspin::network {

/// Each node's community by the Louvain method, which ignores direction. They are numbered from 0
/// in order of their first members.
std::vector<std::uint32_t> find_communities(const Network& network, const RandomKey& key);

}  // namespace crowdspin::network
