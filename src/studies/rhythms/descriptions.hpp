#pragma once

#include <vector>

#include "studies/rhythms/models.hpp"

namespace crowdspin::studies {

std::vector<Stage> band_description_stages(const RhythmsStudy& study, std::size_t bands);

/// Stores what describes the models without being tested: landscapes, Zipf plots and subsets, and
/// the same for a few surrogates, whose range the figures show.
void describe_models(Job& job, const RhythmsStudy& study, const Bands& bands,
                     const BandModels& models, const std::vector<Controls>& controls);

}  // namespace crowdspin::studies
