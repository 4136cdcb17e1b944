#include "studies/transfer/pairs.hpp"

namespace crowdspin::studies {

PairTest test_pairs(const TransferStudy& study, std::span<const double> entropy,
                    std::span<const double> tested, PairNull null) {
  const double critical = null.maximum.critical_score(study.settings.significance);
  PairTest test;
  for (std::size_t i = 0; i < tested.size(); ++i) {
    test.score.push_back(null.scale.score(i, tested[i]));
    test.p_value.push_back(tested[i] > 0 ? null.maximum.p_value(test.score[i]) : 1);
    test.uncorrected_p.push_back(tested[i] == 0 ? 1 : null.sums.p_value(i));
    test.corrected_entropy.push_back(tested[i] - null.sums.mean(i));
    test.critical_entropy.push_back(null.scale.entropy_at(i, critical) + (entropy[i] - tested[i]));
  }
  test.largest_scores = std::move(null.maximum.largest_scores);
  return test;
}

}  // namespace crowdspin::studies
