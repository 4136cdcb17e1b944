#include <algorithm>

#include "crowdspin/core/parallel.hpp"
#include "crowdspin/core/text.hpp"
#include "studies/transfer/class_null.hpp"

namespace crowdspin::studies {
namespace {

using information::Symbols;

/// A residual takes the channel's own values in the order of its ranks, so that its classes have
/// the same limits and sizes: rare events stay a class of their own.
CutChannels classes_of(const TransferStudy& study, const std::vector<std::vector<double>>& limits,
                       std::vector<bool> is_residual) {
  CutChannels classes{study.series.values, std::vector<Symbols>(study.channels()),
                      std::move(is_residual)};
  parallel_for(study.channels(), [&](std::size_t c) {
    const std::span values = classes.values.row(c);
    const bool is_all_baseline = classes.is_residual[c] && !(*study.record)[c].varies();
    if (is_all_baseline) {
      std::ranges::fill(values, 0);
    } else if (classes.is_residual[c]) {
      std::ranges::copy(flow::in_order_of(values, study.pasts[c].residual.ranks), values.begin());
    }
    classes.symbols[c] =
        information::apply_limits(values, is_all_baseline ? std::vector{0.0} : limits[c]);
  });
  return classes;
}

std::size_t choose_history(const TransferStudy& study, const std::vector<Symbols>& symbols) {
  if (study.settings.history) return *study.settings.history;
  std::vector<std::size_t> orders(symbols.size());
  const double classes =
      std::max<std::size_t>(2, std::ranges::max(symbols, {}, &Symbols::classes).classes);
  // A cell should hold five samples, and a large table is slow.
  const double digits = std::log(std::min(study.samples() / 5.0, 1e4)) / std::log(classes);
  const double longest = std::max(1.0, digits - 1 - study.settings.source_history);
  parallel_for(symbols.size(), [&](std::size_t c) {
    orders[c] = information::markov_order(symbols[c], longest, study.series.segment_starts);
  });
  return std::ranges::max(orders);
}

Stage limits_stage(const TransferStudy& study) {
  const double samples = study.samples();
  const double classes = study.settings.classes;
  return {.name = "classes",
          .tasks = study.channels(),
          .task_seconds = 2e-8 * samples * classes,
          .task_bytes = (64 + 4 * classes) * samples,
          .row_bytes = 8 * classes};
}

std::vector<double> count_entropies(Job& job, const TransferStudy& study, const ClassTables& tables,
                                    const std::vector<Symbols>& symbols, std::string stage) {
  const auto pieces = job.run(tables.stage(std::move(stage)), [&](Task& task) {
    return tables.measure(task.scratch([&] { return tables.prepare(symbols, symbols); }), symbols,
                          task.index());
  });
  std::vector<double> entropy(study.tests());
  for (std::size_t piece = 0; piece < tables.pieces(); ++piece) {
    tables.place(pieces.rows[piece], piece, entropy);
  }
  return entropy;
}

void put_classes(Job& job, const TransferStudy& study,
                 const std::vector<std::vector<double>>& limits,
                 const std::vector<Symbols>& symbols) {
  Matrix<double> padded(study.channels(), study.settings.classes, missing);
  Matrix<std::size_t> counts(study.channels(), study.settings.classes);
  for (std::size_t channel = 0; channel < study.channels(); ++channel) {
    std::ranges::copy(limits[channel], padded.row(channel).begin());
    for (const std::uint8_t symbol : symbols[channel].values) {
      if (symbol != information::no_symbol) ++counts(channel, symbol);
    }
  }
  job.put("/classes/limit", padded);
  job.put("/classes/count", counts);
}

void lend_symbols(TransferStudy& study, const CutChannels& classes) {
  flow::Record& record = *study.record;
  record.symbols = classes.symbols;
  record.symbols_are_input = std::ranges::count(classes.is_residual, true) == 0;
  for (std::size_t k = 0; k < study.series.covariates.rows(); ++k) {
    record.symbols.push_back(information::classify(study.series.covariates.row(k),
                                                   study.settings.classes, study.settings.binning));
  }
}

}  // namespace

std::vector<Stage> class_pair_stages(const TransferStudy& study) {
  const ClassTables tables(study, study.settings.history.value_or(1));
  std::vector<Stage> stages{limits_stage(study), tables.stage("lags")};
  if (study.is_tested())
    std::ranges::copy(class_null_stages(study, tables), std::back_inserter(stages));
  return stages;
}

Pairs count_class_pairs(Job& job, TransferStudy& study) {
  const TransferSettings& settings = study.settings;
  const auto limits =
      job.run(limits_stage(study),
              [&](Task& task) {
                return information::class_limits(study.series.values.row(task.index()),
                                                 settings.classes, settings.binning);
              })
          .rows;
  std::vector<bool> is_residual;
  for (std::size_t c = 0; c < study.channels(); ++c)
    is_residual.push_back(study.counts_residual(c));
  CutChannels classes = classes_of(study, limits, is_residual);
  put_classes(job, study, limits, classes.symbols);
  const ClassTables tables(study, choose_history(study, classes.symbols));
  job.put("/transfer/history", tables.embedding().history);
  if (5 * tables.cells() > static_cast<double>(study.samples())) {
    job.note("The joint table has {} for {}, so the raw entropies are mostly bias.",
             count_of(tables.cells(), "cell"), count_of(study.samples(), "sample"));
  }
  Pairs pairs{count_entropies(job, study, tables, classes.symbols, "lags")};
  if (!study.is_tested()) return pairs;

  // Classes that were taken as they are may follow the clock, which the test must not call a flow.
  for (std::size_t c = 0; c < study.channels() && settings.method.prepares; ++c) {
    if ((*study.record)[c].follows_clock) is_residual[c] = true;
  }
  std::vector<double> tested = pairs.entropy;
  if (is_residual != classes.is_residual) {
    classes = classes_of(study, limits, is_residual);
    tested = count_entropies(job, study, tables, classes.symbols, "residual_lags");
  }
  lend_symbols(study, classes);
  pairs.test = test_pairs(study, pairs.entropy, tested,
                          draw_class_null(job, study, tables, classes, tested));
  return pairs;
}

}  // namespace crowdspin::studies
