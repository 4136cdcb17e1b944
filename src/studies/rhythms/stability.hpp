#pragma once

#include <vector>

#include "studies/rhythms/study.hpp"

namespace crowdspin::studies {

std::vector<Stage> stability_stages(const RhythmsStudy& study);

/// How often links begin or end, against the wavelet's width (Fig. S2). Stores /stability.
void measure_stability(Job& job, const RhythmsStudy& study, const signal::SurrogateSource& source);

}  // namespace crowdspin::studies
