#include "studies/transfer/study.hpp"

#include <set>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/flow/information.hpp"
#include "crowdspin/rhythms/covariates.hpp"
#include "studies/common/cycles.hpp"
#include "studies/common/grids.hpp"

namespace crowdspin::studies {
namespace {

constexpr std::size_t dense_lags = 32;

Series checked_for_transfer(Series series, const TransferSettings& settings) {
  if (!series.segment_starts.empty() &&
      settings.surrogate.method != signal::SurrogateMethod::shift) {
    throw InputError("--segment-column does not apply without --surrogate-method shift.");
  }
  if (series.channels() < 2) {
    throw InputError(
        "Transfer entropy needs two channels, and --input gives one. Use --transpose "
        "if each row is a channel, or --time-column none if no column holds times.");
  }
  if (!series.covariate_names.empty()) rhythms::check_covariates(series);
  return series;
}

/// Every lag that is searched for direct flows.
std::vector<std::size_t> searched_lags(const TransferStudy& study) {
  const std::size_t length = study.schedule.longest_segment();
  const std::size_t history =
      std::max(study.settings.history.value_or(1), study.settings.source_history);
  if (length <= history) {
    throw InputError(
        "A history of {} needs a run of at least {} samples, and the longest has {}. "
        "Use a shorter --history, or --transpose if each row is a channel.",
        history, history + 1, length);
  }
  if (!study.settings.lags.empty()) {
    return whole_lags(study.series, study.settings.lags, length - history);
  }
  // A rotation needs a record that is many times as long as the lags.
  const std::size_t longest =
      std::min({std::clamp<std::size_t>(study.samples() / 40, dense_lags, 512), study.samples() / 6,
                (length - history) / 3});
  return flow::Lags::from_to(1, std::max<std::size_t>(longest, 1)).values;
}

flow::Reach reach_of(const TransferStudy& study) {
  flow::Lags sources(searched_lags(study));
  // A source could stand in for any part of the target's past that is left out, such as its last
  // cycle.
  const std::size_t wanted =
      std::max(dense_lags, sources.values.back()) + std::llround(study.cycle.length);
  const std::size_t most = std::min(study.samples() / 8, study.schedule.longest_segment() / 3);
  const std::size_t longest = std::max<std::size_t>(1, std::min(wanted, most));
  return {std::move(sources), flow::Lags::from_to(1, longest), flow::Lags::from_to(0, longest),
          study.settings.history};
}

std::vector<std::size_t> pairwise_lags(const TransferStudy& study) {
  std::vector<std::size_t> lags = study.reach.sources.values;
  if (!study.settings.lags.empty()) return lags;
  const std::vector<std::size_t> grid = information::default_lags(lags.back());
  std::erase_if(lags, [&](std::size_t lag) {
    return lag > dense_lags && !std::ranges::binary_search(grid, lag);
  });
  return lags;
}

std::vector<std::size_t> count_distinct(const Series& series, std::size_t most) {
  std::vector<std::size_t> counts;
  for (std::size_t channel = 0; channel < series.channels(); ++channel) {
    std::set<double> seen;
    for (const double value : series.values.row(channel)) {
      if (!is_missing(value)) seen.insert(value);
      if (seen.size() == most) break;
    }
    counts.push_back(seen.size());
  }
  return counts;
}

/// The pairwise test leaves these lags out of its correction, which is safe as chance alone adds
/// one in fewer than one run of 200.
void add_peak_lags(TransferStudy& study) {
  constexpr std::size_t most_added = 32;
  std::vector<flow::Peak> peaks = joined(study.pasts, &OwnPast::peaks);
  std::ranges::stable_sort(peaks, std::greater(), &flow::Peak::evidence);
  std::set<std::size_t> lags(study.lags.begin(), study.lags.end());
  for (const auto [lag, evidence] : peaks) {
    if (evidence < std::log(40.0 * study.channels() * (study.channels() - 1))) break;
    if (lags.size() < study.lags.size() + most_added) lags.insert(lag);
  }
  study.lags.assign(lags.begin(), lags.end());
}

struct PastSearches {
  flow::Search by_regression;
  flow::Search by_neighbours;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(by_regression, by_neighbours);
  }
};

OwnPast find_own_past(Task& task, const TransferStudy& study) {
  const flow::Record& record = *study.record;
  const std::size_t target = task.index();
  auto& searches = task.state([&] {
    return PastSearches{flow::Search::of_past(record, target, study.reach, true),
                        flow::Search::of_past(record, target, study.reach, false)};
  });
  const bool by_neighbours = record.method.estimator == flow::Estimator::neighbours;
  while (!searches.by_regression.advance(record, study.reach)) task.pause_point();
  while (by_neighbours && !searches.by_neighbours.advance(record, study.reach)) task.pause_point();
  const flow::Search& own = by_neighbours ? searches.by_neighbours : searches.by_regression;
  const std::vector<flow::Variable>& regressed = searches.by_regression.chosen();
  OwnPast past{own.chosen(), flow::residual_of(record, target, regressed), {}};
  if (study.lags.size() < study.reach.sources.values.size()) {
    past.peaks = flow::find_peaks(record, target, regressed, study.reach.sources);
  }
  return past;
}

}  // namespace

TransferStudy::TransferStudy(Job& job, const TransferSettings& options, Series data)
    : settings(options),
      series(checked_for_transfer(std::move(data), options)),
      // Kept phases would keep any flow at their periods, so only trends are kept.
      surrogate(options.surrogate.resolve(series, static_cast<double>(series.samples()) / 4)),
      distinct(count_distinct(series, options.classes + 1)),
      steady(needs_record() ? steady_cycles(job, options.cycle, series) : decltype(steady)()),
      cycle(needs_record() ? cycle_of_shifts(job, options.cycle, series, steady)
                           : rhythms::Cycle()),
      schedule(series, cycle, each(steady, &rhythms::SteadyCycle::period)),
      reach(reach_of(*this)),
      lags(pairwise_lags(*this)) {}

bool TransferStudy::counts_residual(std::size_t channel) const {
  return !series.covariate_names.empty() ||
         (settings.method.prepares && distinct[channel] > settings.classes);
}

bool TransferStudy::needs_record() const {
  for (std::size_t channel = 0; channel < channels(); ++channel) {
    if (counts_residual(channel)) return true;
  }
  return is_tested() || !settings.counts_classes();
}

double TransferStudy::fit_seconds() const {
  return (settings.method.is_linear() ? 6e-8 : 5e-7) * static_cast<double>(samples());
}

double TransferStudy::estimate_seconds() const {
  const auto n = static_cast<double>(samples());
  if (settings.method.estimator == flow::Estimator::neighbours) return 5e-10 * std::pow(n, 5.0 / 3);
  return settings.method.is_regression() ? 4e-8 : 3e-9 * n;
}

double TransferStudy::fit_bytes() const {
  constexpr double signals_of_a_large_regression = 600;
  const double regression = signals_of_a_large_regression * sizeof(float) * samples();
  if (settings.method.estimator != flow::Estimator::neighbours) return regression;
  const std::size_t history = settings.source_history;
  return regression + 4.0 * flow::lanes_at_once(samples(), history) * history * samples();
}

Stage pasts_stage(const TransferStudy& study) {
  const bool by_neighbours = study.settings.method.estimator == flow::Estimator::neighbours;
  const double estimates = by_neighbours ? 2.0 * study.reach.own.values.size() + 250 : 0;
  return {.name = "pasts",
          .tasks = study.channels(),
          .task_seconds = (5 + 0.05 * study.channels()) * study.fit_seconds() +
                          estimates * study.estimate_seconds(),
          .task_bytes = study.fit_bytes(),
          .row_bytes = 2.0 * sizeof(float) * study.samples()};
}

void find_pasts(Job& job, TransferStudy& study) {
  study.record.emplace(study.series, study.schedule, study.settings.method, job.key("pilot"));
  study.pasts =
      job.run(pasts_stage(study), [&](Task& task) { return find_own_past(task, study); }).rows;
  add_peak_lags(study);
}

}  // namespace crowdspin::studies
