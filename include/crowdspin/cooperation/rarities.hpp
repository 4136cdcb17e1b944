#pragma once

#include "crowdspin/cooperation/sweeps.hpp"

namespace crowdspin::cooperation {

/// The chance that a group leaves all-defect within `steps`, for a state that lasts or for one in
/// which half of the members cooperate; or with `from_burst` that it leaves all-cooperate so. It is
/// a rough estimate by splitting, and at least one in 100,000.
double escape_chance(const Group& group, double temperature, std::uint64_t steps, bool from_burst,
                     const RandomKey& key);

/// For each temperature of a sweep of one plan, how rare the outcomes are that its errors allow
/// for. Splitting is tried where such an outcome makes up much of the error, and the group is
/// small.
std::vector<Rarity> find_rarities(const Sweeps& sweep, std::span<const SweepTally> tallies,
                                  tasks::Executor& executor);

}  // namespace crowdspin::cooperation
