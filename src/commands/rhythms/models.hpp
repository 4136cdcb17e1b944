#pragma once

#include <vector>

#include "commands/rhythms/bands.hpp"
#include "crowdspin/analysis/band_models.hpp"

namespace crowdspin::commands::rhythms {

using Models = std::vector<analysis::BandModel>;

/// What fitting one band of one series costs, as a stage's task.
Stage model_stage(const Study& study, std::string name, std::size_t tasks,
                  std::size_t bands_a_task);

/// A model for each band of the data.
Models fit_data(Job& job, const Study& study, const Bands& bands);

/// The same for the surrogate that has the task's number. It may pause the task.
const Models& fit_surrogate(Task& task, const Job& job, const Study& study, const Bands& bands);

}  // namespace crowdspin::commands::rhythms
