#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/network/network.hpp"

namespace crowdspin::network {

struct Communities {
  std::vector<std::uint32_t> of_node;  ///< Empty if unknown.
  std::vector<std::string> names;

  /// Names them 1, 2, ...
  static Communities numbered(std::vector<std::uint32_t> of_node);

  template <class Archive>
  void serialize(Archive& archive) {
    archive(of_node, names);
  }
};

/// Each node's community by the Louvain method, which ignores direction. They are numbered from 0
/// in order of their first members.
std::vector<std::uint32_t> find_communities(const Network& network, const RandomKey& key);

}  // namespace crowdspin::network
