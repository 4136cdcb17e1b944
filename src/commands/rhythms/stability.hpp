#pragma once

#include <vector>

#include "commands/rhythms/study.hpp"

namespace crowdspin::commands::rhythms {

std::vector<Stage> stability_stages(const Study& study);

/// How often links begin or end, against the wavelet's width (Fig. S2). Stores /stability.
void measure_stability(Job& job, const Study& study, const signal::SurrogateSource& source);

}  // namespace crowdspin::commands::rhythms
