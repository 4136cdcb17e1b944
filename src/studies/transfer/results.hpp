#pragma once

#include "studies/transfer/direct.hpp"
#include "studies/transfer/pairs.hpp"

namespace crowdspin::studies {

/// An ordered pair at the lag with the largest entropy, among the significant ones if there are
/// any.
struct BestLag {
  std::size_t source;
  std::size_t target;
  std::size_t lag;
  std::size_t test;  ///< The place among the entropies.
  bool is_significant;
};

/// The significant ones first, and then by their entropy.
std::vector<BestLag> best_lags(const TransferStudy& study, const Pairs& pairs);
/// The places of the significant links, the most bits first.
std::vector<std::size_t> found_links(const TransferStudy& study, const DirectFlows& flows);

void put_preparation(Job& job, const TransferStudy& study);
void put_pairs(Job& job, const TransferStudy& study, const Pairs& pairs);
void put_undelayed(Job& job, const Undelayed& undelayed);
void put_direct(Job& job, const TransferStudy& study, const DirectFlows& flows);

// The summary.
void say_method(Job& job, const TransferStudy& study);
void say_direct(Job& job, const TransferStudy& study, const DirectFlows& flows);
/// `direction` has the p-value of each pair's direction, if the pairs were tested.
void say_pairs(Job& job, const TransferStudy& study, const Pairs& pairs,
               const Matrix<double>& direction);
void say_undelayed(Job& job, const TransferStudy& study, const Undelayed& undelayed);

}  // namespace crowdspin::studies
