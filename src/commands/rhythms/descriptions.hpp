#pragma once

#include <vector>

#include "commands/rhythms/models.hpp"

namespace crowdspin::commands::rhythms {

std::vector<Stage> description_stages(const Study& study, std::size_t bands);

/// Stores what describes the models without being tested: landscapes, Zipf plots and subsets, and
/// the same for a few surrogates, whose range the figures show.
void describe_models(Job& job, const Study& study, const Bands& bands, const Models& models);

}  // namespace crowdspin::commands::rhythms
