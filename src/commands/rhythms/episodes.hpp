#pragma once

#include "commands/rhythms/bands.hpp"

namespace crowdspin::commands::rhythms {

Stage episode_stage(const Study& study, std::size_t bands);

/// Stores which pairs were linked in each band, and when.
void list_episodes(Job& job, const Study& study, const Bands& bands);

}  // namespace crowdspin::commands::rhythms
