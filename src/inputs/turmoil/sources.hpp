#pragma once

#include <tuple>
#include <vector>

#include "crowdspin/inputs/turmoil.hpp"

namespace crowdspin::inputs {

/// A group in a clip. A table may leave out either name.
struct FocalName {
  std::string clip;
  std::string group;

  bool operator<(const FocalName& other) const {
    return std::tie(clip, group) < std::tie(other.clip, other.group);
  }
};

/// The index of the only one that --clip and --group leave.
std::size_t choose_focal(const std::vector<FocalName>& all, const TurmoilRequest& request);
std::string describe_focal(const FocalName& focal);

TurmoilInput read_timeline_turmoil(const TurmoilRequest& request);

}  // namespace crowdspin::inputs
