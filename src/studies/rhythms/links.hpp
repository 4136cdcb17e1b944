#pragma once

#include <vector>

#include "studies/rhythms/study.hpp"

namespace crowdspin::studies {

/// The data's links, at each period of the grid.
struct Links {
  std::vector<double> threshold;
  std::vector<double> rate;
};

/// The samples in each column of /sync/links. A long record is averaged down.
std::size_t link_column_width(const RhythmsStudy& study);

/// What the threshold's surrogates are made from. A surrogate of a lasting rhythm is as steady as
/// the rhythm and locks as well, so that no link could exceed it; the lines are therefore taken
/// out.
Matrix<double> threshold_series(const RhythmsStudy& study);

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
