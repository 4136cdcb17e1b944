#pragma once

#include <optional>
#include <vector>

#include "crowdspin/rhythms/band_models.hpp"
#include "studies/rhythms/bands.hpp"

namespace crowdspin::studies {

using BandModels = std::vector<rhythms::BandModel>;

/// The surrogates whose range the figures show. The data lies outside it one time in ten.
inline constexpr std::size_t range_surrogates = 19;

/// What fitting one band of one series costs, as a stage's task.
Stage model_stage(const RhythmsStudy& study, std::string name, std::size_t tasks,
                  std::size_t bands_a_task);

/// A model for each band of the data.
BandModels fit_data(Job& job, const RhythmsStudy& study, const Bands& bands);

/// The same for a surrogate, or for one of its bands. It may pause the task.
const BandModels& fit_surrogate(Task& task, const Job& job, const RhythmsStudy& study,
                                const Bands& bands, std::size_t surrogate,
                                std::optional<std::size_t> only_band = {});

}  // namespace crowdspin::studies
