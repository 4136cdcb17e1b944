#pragma once

#include <span>
#include <vector>

#include "crowdspin/core/series.hpp"

namespace crowdspin::studies {

/// The lags of `--lags` in samples, ascending and without repeats.
std::vector<std::size_t> whole_lags(const Series& series, std::span<const Duration> given,
                                    std::size_t longest);

/// The temperatures of `--temperatures`, ascending and without repeats.
std::vector<double> temperature_grid(std::vector<double> given);

}  // namespace crowdspin::studies
