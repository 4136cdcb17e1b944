#pragma once

#include <optional>
#include <vector>

#include "crowdspin/rhythms/band_models.hpp"
#include "studies/common/controls.hpp"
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

std::vector<Stage> band_control_stages(const RhythmsStudy& study, std::size_t bands);

/// Compares each band's heat capacity with those of its shifted and traded spins.
std::vector<Controls> control_bands(Job& job, const RhythmsStudy& study, const BandModels& models);

/// A model for each band of a surrogate, or for one of its bands. It may pause the task.
const BandModels& fit_surrogate(Task& task, const Job& job, const RhythmsStudy& study,
                                const Bands& bands, std::size_t surrogate,
                                std::optional<std::size_t> only_band = {});

}  // namespace crowdspin::studies
