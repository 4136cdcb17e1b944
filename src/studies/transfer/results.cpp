#include "studies/transfer/results.hpp"

#include <algorithm>

#include "crowdspin/core/collect.hpp"
#include "studies/common/series.hpp"

namespace crowdspin::studies {

std::vector<BestLag> best_lags(const TransferStudy& study, const Pairs& pairs) {
  const auto standing = [&](std::size_t i) {
    if (!pairs.test) return std::pair(false, pairs.entropy[i]);
    return std::pair(pairs.test->p_value[i] <= study.settings.significance,
                     pairs.test->corrected_entropy[i]);
  };
  std::vector<BestLag> best;
  for (std::size_t source = 0; source < study.channels(); ++source) {
    for (std::size_t target = 0; target < study.channels(); ++target) {
      if (source == target) continue;
      const std::size_t first = study.first_test(source, target);
      std::size_t test = first;
      for (std::size_t i = first; i < first + study.lags.size(); ++i) {
        if (standing(i) > standing(test)) test = i;
      }
      best.push_back({source, target, study.lags[test - first], test, standing(test).first});
    }
  }
  std::ranges::stable_sort(best, std::greater(),
                           [&](const BestLag& pair) { return standing(pair.test); });
  return best;
}

std::vector<std::size_t> found_links(const TransferStudy& study, const DirectFlows& flows) {
  std::vector<std::size_t> found;
  for (std::size_t k = 0; k < flows.links.size(); ++k) {
    if (flows.p_value[k] <= study.settings.significance) found.push_back(k);
  }
  std::ranges::stable_sort(found, std::greater(),
                           [&](std::size_t k) { return flows.links[k].bits; });
  return found;
}

void put_preparation(Job& job, const TransferStudy& study) {
  put_series(job, study.series);
  put_covariates(job, study.series);
  if (!study.record || !study.settings.method.prepares) return;
  std::vector<double> power;
  std::vector<std::uint8_t> has_trend;
  for (std::size_t c = 0; c < study.channels(); ++c) {
    power.push_back((*study.record)[c].power);
    has_trend.push_back((*study.record)[c].has_trend ? 1 : 0);
  }
  job.put("/prepared/power", power);
  job.put("/prepared/has_trend", has_trend);
  job.put("/prepared/cycle", study.cycle.exists() ? study.cycle.length : missing);
}

void put_pairs(Job& job, const TransferStudy& study, const Pairs& pairs) {
  const tasks::Shape shape{study.channels(), study.channels(), study.lags.size()};
  job.put("/transfer/lag", study.lags);
  job.put("/transfer/entropy", {pairs.entropy, shape});
  Matrix<std::size_t> best_lag(study.channels(), study.channels());
  for (const BestLag& best : best_lags(study, pairs)) best_lag(best.source, best.target) = best.lag;
  job.put("/transfer/best_lag", best_lag);
  if (!pairs.test)
    return job.put("/transfer/p_value", {std::vector(study.tests(), missing), shape});
  job.put("/transfer/corrected_entropy", {pairs.test->corrected_entropy, shape});
  job.put("/transfer/critical_entropy", {pairs.test->critical_entropy, shape});
  job.put("/transfer/p_value", {pairs.test->p_value, shape});
  job.put("/transfer/uncorrected_p_value", {pairs.test->uncorrected_p, shape});
  job.put("/transfer/score", {pairs.test->score, shape});
  job.put("/transfer/surrogate_largest_score", pairs.test->largest_scores);
}

void put_undelayed(Job& job, const Undelayed& undelayed) {
  job.put("/undelayed/p_value", undelayed.p_value);
  job.put("/undelayed/correlation", undelayed.correlation);
}

void put_direct(Job& job, const TransferStudy& study, const DirectFlows& flows) {
  const std::size_t count = study.channels();
  Matrix<double> p_value(count, count, 1);
  Matrix<double> entropy(count, count);
  Matrix<std::size_t> lag(count, count);
  Matrix<std::uint8_t> is_diffuse(count, count);
  for (std::size_t k = 0; k < flows.links.size(); ++k) {
    const flow::Link& link = flows.links[k];
    p_value(link.source, link.target) = flows.p_value[k];
    entropy(link.source, link.target) = link.bits;
    lag(link.source, link.target) = link.lag;
    is_diffuse(link.source, link.target) = link.is_diffuse() ? 1 : 0;
  }
  job.put("/direct/p_value", p_value);
  job.put("/direct/entropy", entropy);
  job.put("/direct/lag", lag);
  job.put("/direct/is_diffuse", is_diffuse);
  job.put("/direct/has_too_few_samples", flows.is_crowded);
  job.put("/direct/surrogate_largest_evidence", flows.largest_evidence);
  job.annotate("/direct", "longest_lag", study.reach.sources.values.back());

  std::vector<std::string> names = study.series.names;
  append(names, study.series.covariate_names);
  std::vector<std::string> targets;
  std::vector<std::string> channels;
  for (std::size_t target = 0; target < count; ++target) {
    targets.resize(targets.size() + flows.conditions[target].size(), names[target]);
    for (const flow::Variable variable : flows.conditions[target])
      channels.push_back(names[variable.channel]);
  }
  job.put("/conditions/target_name", targets);
  job.put("/conditions/channel_name", channels);
  job.put("/conditions/lag", each(joined(flows.conditions, std::identity()), &flow::Variable::lag));

  const std::vector<std::size_t> found = found_links(study, flows);
  if (found.empty()) return;
  job.put("/local/source_name",
          each(found, [&](std::size_t k) { return names[flows.links[k].source]; }));
  job.put("/local/target_name",
          each(found, [&](std::size_t k) { return names[flows.links[k].target]; }));
  job.put("/local/entropy", Matrix<float>::of_rows(found.size(), joined(found, [&](std::size_t k) {
                                                     return flows.links[k].local_bits;
                                                   })));
}

}  // namespace crowdspin::studies
