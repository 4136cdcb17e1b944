#pragma once

#include "crowdspin/studies/trace.hpp"
#include "studies/common/ensemble.hpp"

namespace crowdspin::studies {

/// All of `--method splitting`: plans the job, and stores /wait.
void study_waits(Job& job, const cooperation::Ensemble& ensemble, const TraceSettings& settings);

}  // namespace crowdspin::studies
