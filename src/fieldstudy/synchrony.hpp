#pragma once

#include <span>

#include "crowdspin/fieldstudy/recording.hpp"

namespace crowdspin::fieldstudy {

/// How many pairs of members approach at the same pace, distance at a walk, or aggress together.
/// A pair that does two of these at once counts once.
Curve synchronous_pairs(const Clip& clip, std::span<const std::size_t> members,
                        Time point_duration);

}  // namespace crowdspin::fieldstudy
