#pragma once

#include <vector>

#include "studies/rhythms/study.hpp"

namespace crowdspin::studies {

/// The data's links, at each period of the grid.
struct Links {
  std::vector<double> threshold;
  std::vector<double> rate;
};

/// The share of usable pairs and times that are linked; NaN if none is usable. Single precision
/// halves what a large test sends and stores, and the data is rounded as its surrogates are.
float link_rate(signal::Locking& locking, std::size_t period, double threshold);

/// One of the histograms of locking that make up a stage's sum.
std::span<std::int64_t> histogram_of(Task& task, std::size_t number);
/// One threshold for each histogram in `sum`.
std::vector<double> thresholds_of(std::span<const std::int64_t> sum, const RhythmsStudy& study);

Stage threshold_stage(const RhythmsStudy& study);
Stage links_stage(const RhythmsStudy& study);

/// Runs those two stages, and stores /sync.
Links find_links(Job& job, const RhythmsStudy& study, const signal::SurrogateSource& source);

}  // namespace crowdspin::studies
