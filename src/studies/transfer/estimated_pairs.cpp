#include "crowdspin/core/text.hpp"
#include "crowdspin/flow/information.hpp"
#include "studies/transfer/pairs.hpp"
#include "studies/transfer/rotated.hpp"

namespace crowdspin::studies {
namespace {

/// One pair at all lags.
struct PairEstimates {
  std::vector<double> bits;
  flow::Chance chance{0, 1};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(bits, chance);
  }
};

/// The thread keeps it while its tasks have one target.
const flow::Information& information_for(Task& task, const TransferStudy& study,
                                         std::size_t target) {
  auto& kept = task.scratch([] { return std::unique_ptr<flow::Information>(); });
  task.prepare(target, [&] {
    kept = flow::information_given(*study.record, target, study.pasts[target].conditions);
  });
  return *kept;
}

/// Tasks are [target, source].
Stage estimates_stage(const TransferStudy& study) {
  const double estimates = study.lags.size() + (study.is_tested() ? 64.0 : 0.0);
  const double at_true_lags =
      study.settings.method.is_linear() ? 0.3 * study.lags.size() * study.fit_seconds() : 0;
  return {.name = "lags",
          .tasks = study.channels() * study.channels(),
          .task_seconds = at_true_lags + estimates * study.estimate_seconds(),
          .task_bytes = study.fit_bytes(),
          .row_bytes = 8.0 * study.lags.size(),
          .depends_on = pack(study.is_tested())};
}

PairEstimates estimate_pair(Task& task, const TransferStudy& study) {
  const std::size_t target = task.index() / study.channels();
  const std::size_t source = task.index() % study.channels();
  if (source == target || !(*study.record)[target].varies())
    return {std::vector<double>(study.lags.size())};
  const flow::Information& information = information_for(task, study, target);
  const std::size_t history = study.settings.source_history;
  if (information.room() < static_cast<int>(history)) {
    throw InputError(
        "{} has too few samples for an estimate with {} and a source of {}. Use a shorter "
        "--history "
        "or --source-history, fewer --covariates, or a longer record.",
        quote(study.series.names[target]),
        count_of(study.pasts[target].conditions.size(), "condition"), count_of(history, "sample"));
  }
  std::vector<flow::Reading> readings;
  for (const std::size_t lag : study.lags) readings.push_back({source, lag});
  if (!study.is_tested()) return {information.bits(readings, history)};
  auto [bits, chance] = information.bits_and_chance(readings, {&source, 1}, history, *study.record);
  return {std::move(bits), chance.front()};
}

Stage rotations_stage(const TransferStudy& study, const RotatedSources& rotated) {
  Stage stage = rotated.stage("surrogates", 1);
  stage.sum_size = information::NullSums::per_test * study.tests();
  return stage;
}

PairNull draw_estimated_null(Job& job, const TransferStudy& study, std::span<const double> observed,
                             information::NullScale scale) {
  using information::NullSums;
  const RotatedSources rotated(study, study.lags);
  auto null = job.run(rotations_stage(study, rotated), [&](Task& task) {
    const RotatedSources::Block block = rotated.block(task.index());
    if (!(*study.record)[block.target].varies()) return Matrix<float>();
    const auto estimate = [&](std::size_t source, std::span<const std::size_t> offsets) {
      std::vector<flow::Reading> readings;
      for (const std::size_t offset : offsets) readings.push_back({source, offset, true});
      const std::vector<double> bits =
          information_for(task, study, block.target).bits(readings, study.settings.source_history);
      return std::vector<float>(bits.begin(), bits.end());
    };
    Matrix<float> largest(block.surrogates, 1, -INFINITY);
    rotated.run(task, job.key("surrogate"), estimate,
                [&](std::size_t source, std::size_t s, auto by_lag) {
                  const std::size_t first = study.first_test(source, block.target);
                  NullSums::add(task.sum().subspan(NullSums::per_test * first), by_lag,
                                observed.subspan(first));
                  keep_if_large(largest.row(s), scale.largest_score(by_lag, first));
                });
    return largest;
  });
  return {std::move(scale), NullSums(std::move(null.sum), study.settings.surrogates),
          std::move(rotated.largest(null.rows, 1).front())};
}

}  // namespace

std::vector<Stage> estimated_pair_stages(const TransferStudy& study) {
  if (!study.is_tested()) return {estimates_stage(study)};
  return {estimates_stage(study), rotations_stage(study, RotatedSources(study, study.lags))};
}

Pairs estimate_pairs(Job& job, const TransferStudy& study) {
  const auto rows =
      job.run(estimates_stage(study), [&](Task& task) { return estimate_pair(task, study); }).rows;
  Pairs pairs;
  StandardScale scale;
  for (std::size_t source = 0; source < study.channels(); ++source) {
    for (std::size_t target = 0; target < study.channels(); ++target) {
      const auto& [bits, chance] = rows[target * study.channels() + source];
      pairs.entropy.insert(pairs.entropy.end(), bits.begin(), bits.end());
      scale.centre.resize(pairs.entropy.size(), chance.centre);
      scale.spread.resize(pairs.entropy.size(), chance.spread);
    }
  }
  if (!study.is_tested()) return pairs;
  pairs.test =
      test_pairs(study, pairs.entropy, pairs.entropy,
                 draw_estimated_null(job, study, pairs.entropy,
                                     {std::move(scale), study.settings.method.is_linear()}));
  return pairs;
}

}  // namespace crowdspin::studies
