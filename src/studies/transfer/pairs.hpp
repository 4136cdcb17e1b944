#pragma once

#include "crowdspin/information/significance.hpp"
#include "studies/transfer/study.hpp"

// The transfer entropy of each pair by itself. All arrays are [source, target, lag], flat.

namespace crowdspin::studies {

struct PairTest {
  std::vector<double> p_value;  ///< Corrected across all pairs and lags.
  std::vector<double> uncorrected_p;
  std::vector<double> score;
  std::vector<double> corrected_entropy;
  std::vector<double> critical_entropy;  ///< Infinite with too few surrogates.
  std::vector<double> largest_scores;    ///< Of each surrogate.
};

struct Pairs {
  std::vector<double> entropy;
  std::optional<PairTest> test = {};
};

/// What the surrogates gave.
struct PairNull {
  information::NullScale scale;
  information::NullSums sums;
  MaximumNull maximum;
};

/// `tested` is the entropy that the surrogates are of. Where that is not `entropy`, what lies
/// between them counts as bias.
PairTest test_pairs(const TransferStudy& study, std::span<const double> entropy,
                    std::span<const double> tested, PairNull null);

// By tables of classes. It leaves the record its symbols.
std::vector<Stage> class_pair_stages(const TransferStudy& study);
Pairs count_class_pairs(Job& job, TransferStudy& study);

// By the Gaussian estimator or nearest neighbours.
std::vector<Stage> estimated_pair_stages(const TransferStudy& study);
Pairs estimate_pairs(Job& job, const TransferStudy& study);

}  // namespace crowdspin::studies
