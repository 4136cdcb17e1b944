#pragma once

#include "crowdspin/inputs/series.hpp"

/// Covariates are read, binned and placed as the last channels, and are set apart at the end.
namespace crowdspin::inputs {

std::size_t count_covariates(const SeriesRequest& request);

/// Moves the last channels to the series' covariates, and refuses a series that has no others.
void set_covariates_apart(Series& series, const SeriesRequest& request);

}  // namespace crowdspin::inputs
