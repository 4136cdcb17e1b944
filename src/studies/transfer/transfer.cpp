#include "crowdspin/studies/transfer.hpp"

#include "crowdspin/core/collect.hpp"
#include "studies/common/series.hpp"
#include "studies/transfer/results.hpp"

namespace crowdspin::studies {
namespace {

void plan_transfer(Job& job, const TransferStudy& study) {
  const double values = 1.0 * study.channels() * study.samples();
  double output = 8 * values + 48.0 * static_cast<double>(study.tests());
  double held = 2 * output + 9 * values;
  std::vector<Stage> stages;
  if (study.needs_record()) {
    stages.push_back(pasts_stage(study));
    held += flow::Record::bytes_needed(study.channels() + study.series.covariates.rows(),
                                       study.samples());
    output += 8 * values;
  }
  append(stages,
         study.settings.counts_classes() ? class_pair_stages(study) : estimated_pair_stages(study));
  if (study.seeks_direct()) {
    append(stages, direct_stages(study));
    output += 32 * values;  // With the local values of three flows into each channel.
  }
  if (study.is_tested()) {
    stages.push_back(undelayed_stage(study));
    held += 52 * values;
  }
  if (study.surrogate.method != signal::SurrogateMethod::shift) {
    held +=
        signal::SurrogateSource::bytes_needed(study.channels(), study.samples(), study.surrogate);
  }
  job.plan(stages, held, output, "Use fewer --lags, or fewer channels with --top or --columns.");
}

/// The p-value that each significant pair has a direction, and 0 where that is not in doubt.
Matrix<double> test_pair_directions(const TransferStudy& study, const Pairs& pairs,
                                    const Undelayed& undelayed) {
  std::vector<Claim> claims;
  for (const BestLag& best : best_lags(study, pairs)) {
    const double score = pairs.test->score[best.test];
    if (!best.is_significant) continue;
    claims.push_back({{best.source, best.lag},
                      best.target,
                      undelayed.could_explain(best.source, best.target, score * score / 2)});
  }
  const std::vector<flow::Direction> tested = test_directions(study, claims);
  Matrix<double> direction(study.channels(), study.channels());
  for (std::size_t k = 0; k < claims.size(); ++k)
    direction(claims[k].source.channel, claims[k].target) = tested[k].at_lag;
  return direction;
}

}  // namespace

tasks::Results run(Series series, const TransferSettings& settings, tasks::Executor& executor) {
  Job job(settings, executor, transfer_datasets());
  check_series(series);
  TransferStudy study(job, settings, std::move(series));
  plan_transfer(job, study);

  if (study.needs_record()) find_pasts(job, study);
  const Pairs pairs =
      settings.counts_classes() ? count_class_pairs(job, study) : estimate_pairs(job, study);
  put_preparation(job, study);
  put_pairs(job, study, pairs);
  if (!study.is_tested()) {
    say_method(job, study);
    say_pairs(job, study, pairs, {});
    return job.finish();
  }

  std::optional<DirectFlows> flows;
  if (study.seeks_direct()) flows = find_direct_flows(job, study);
  const Undelayed undelayed =
      flows ? flows->undelayed : test_undelayed(job, study, each(study.pasts, &OwnPast::residual));
  const Matrix<double> direction = test_pair_directions(study, pairs, undelayed);
  job.put("/transfer/direction_p_value", direction);
  put_undelayed(job, undelayed);
  say_method(job, study);
  if (flows) {
    put_direct(job, study, *flows);
    say_direct(job, study, *flows);
  }
  say_pairs(job, study, pairs, direction);
  say_undelayed(job, study, undelayed);
  return job.finish();
}

}  // namespace crowdspin::studies
