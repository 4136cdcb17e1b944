#pragma once

#include "crowdspin/core/series.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

/// Refuses a series whose parts do not fit together, as no reader makes one.
void check_series(const Series& series);

/// /series, with the axes `channel`, `partner` (a second channel) and `time`.
Catalogue series_datasets();
/// Call it with the channels that the results are about.
void put_series(Job& job, Series series);

/// /covariates, with the axis `covariate`.
Catalogue covariate_datasets();
void put_covariates(Job& job, const Series& series);

}  // namespace crowdspin::studies
