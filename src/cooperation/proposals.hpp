#pragma once

#include "crowdspin/cooperation/best_set.hpp"

namespace crowdspin::cooperation {

/// Every set of this size, or none if there are more than `most`.
std::vector<NodeSet> all_sets(const Aim& aim, std::size_t size, std::size_t most);

/// A promising set of this size. The first few, by `index`, are built from nothing; the others keep
/// most of `base`. Members are added by their influence in the network's mean field.
NodeSet propose_set(const Aim& aim, NodeSet base, std::size_t size, std::size_t index,
                    const RandomKey& key);

}  // namespace crowdspin::cooperation
