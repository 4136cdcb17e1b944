#pragma once

#include <vector>

#include "commands/job.hpp"
#include "crowdspin/inputs/video.hpp"
#include "crowdspin/observation/indicators.hpp"

namespace crowdspin::commands {

/// Stores and summarizes the indicators of each clip.
void put_timeline(Job& job, const inputs::CodedVideo& video,
                  const std::vector<observation::ClipIndicators>& measured);

}  // namespace crowdspin::commands
