#pragma once

#include "studies/rhythms/bands.hpp"

namespace crowdspin::studies {

Stage episode_stage(const RhythmsStudy& study, std::size_t bands);

/// Stores which pairs were linked in each band, and when.
void list_episodes(Job& job, const RhythmsStudy& study, const Bands& bands);

}  // namespace crowdspin::studies
