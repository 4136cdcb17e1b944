#pragma once

#include <span>
#include <string>
#include <vector>

#include "crowdspin/fieldstudy/group.hpp"
#include "crowdspin/table/format.hpp"

namespace crowdspin::inputs {

using fieldstudy::GroupTable;

inline constexpr int max_group_size = 100'000;

/// Tables with a row for each group, or results of `timeline`. Size, burst and defectors are
/// required. Where names repeat between clips, each gets its clip's name in front.
GroupTable read_groups(std::span<const std::string> paths, const table::Format& format = {});

}  // namespace crowdspin::inputs
