#include "crowdspin/studies/transfer.hpp"

#include "crowdspin/information/significance.hpp"
#include "studies/common/series.hpp"
#include "studies/transfer/study.hpp"

namespace crowdspin::studies {
namespace {

using information::Binning;

std::vector<Stage> plan_transfer(Job& job, const TransferStudy& study) {
  const auto samples = static_cast<double>(study.series.samples());
  const auto channels = static_cast<double>(study.channels());
  const auto classes = static_cast<double>(study.settings.classes);
  std::vector<Stage> stages{{.name = "classes",
                             .tasks = study.channels(),
                             .task_seconds = 2e-8 * samples * classes,
                             .task_bytes = (64 + 4 * classes) * samples,
                             .row_bytes = 8 * classes},
                            {.name = "lags",
                             .tasks = study.pieces(),
                             .task_seconds = study.piece_seconds(),
                             .task_bytes = study.task_bytes(),
                             .row_bytes = 8 * channels * static_cast<double>(study.piece_lags)}};
  const double output = 8 * channels * samples + 48.0 * static_cast<double>(study.tests());
  double held = 2 * output + channels * samples;
  if (study.settings.surrogates > 0) {
    for (const Stage& stage : null_stages(study)) stages.push_back(stage);
  }
  if (study.surrogate.method != signal::SurrogateMethod::shift) {
    held += signal::SurrogateSource::bytes_needed(study.channels(), study.series.samples(),
                                                  study.surrogate);
  }
  job.plan(stages, held, output, "Use fewer --lags, or fewer channels with --top or --columns.");
  return stages;
}

}  // namespace

void TransferSettings::declare(settings::Set& set) {
  set.add("lags", lags,
          "By default 1 to 512 samples in steps of 2^(1/4), up to a fortieth of the record");
  set.add("classes", classes,
          "Classes for each channel; a channel with no more values is kept as it is")
      .within(2, information::max_classes);
  set.add("binning", binning,
          {{"natural-breaks", Binning::natural_breaks},
           {"quantile", Binning::quantile},
           {"equal-width", Binning::equal_width}},
          "How values are cut into classes");
  set.add("history", embedding.history, "Samples of the target's past").within(1, 20);
  set.add("source-history", embedding.source_history, "Samples of the source's past").within(1, 20);
  set.add("recent-past", embedding.recent_past,
          "End the target's past one sample before its future, whatever the lag, which finds the "
          "delay between slow series better");
  set.add("surrogates", surrogates, "Surrogates of the sources; 0 for no test")
      .within(0, information::NullSums::max_surrogates)
      .incidental();
  surrogate.declare(set, "How they are made; shuffle suits only series without autocorrelation",
                    "a quarter of the record");
  set.add("significance", significance, "The level of the test across all pairs and lags")
      .above(0)
      .below(1)
      .incidental();
}

void TransferSettings::refuse_idle(const settings::Given& given) const {
  if (surrogates == 0) given.refuse({"surrogate-method", "significance"}, "with --surrogates 0");
  surrogate.refuse_idle(given);
}

tasks::Results run(Series series, const TransferSettings& settings, tasks::Executor& executor) {
  Job job(settings, executor, transfer_datasets());
  check_series(series);
  TransferStudy study(settings, std::move(series));
  const std::vector<Stage> stages = plan_transfer(job, study);

  study.adopt_classes(job, job.run(stages[0],
                                   [&](Task& task) {
                                     return information::class_limits(
                                         study.series.values.row(task.index()), settings.classes,
                                         settings.binning);
                                   })
                               .rows);
  const auto pieces = job.run(stages[1], [&](Task& task) {
    return study.measure(task.scratch([&] { return study.prepare(study.symbols); }), task.index());
  });
  std::vector<double> entropy(study.tests());
  for (std::size_t piece = 0; piece < study.pieces(); ++piece) {
    study.place(pieces.rows[piece], piece, entropy);
  }

  std::optional<TransferTest> test;
  if (settings.surrogates > 0) test = test_transfer(job, study, entropy);
  report_transfer(job, study, entropy, test);
  return job.finish();
}

}  // namespace crowdspin::studies
