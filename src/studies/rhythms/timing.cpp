#include "studies/rhythms/timing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "crowdspin/core/collect.hpp"

namespace crowdspin::studies {
namespace {

using rhythms::BlockEstimate;

constexpr double timing_points_a_cycle = 4;

/// The samples for which phase differences stay alike through the wavelet alone.
double phase_memory(const RhythmsStudy& study, double period) {
  return study.locking.wavelet_width * period;
}

/// `memory` is in points.
Timing timing_of(const signal::PhaseSamples& phasors, double period, double memory) {
  Timing timing;
  timing.alignment = rhythms::estimate_mean(rhythms::alignment_course(phasors), memory);
  timing.leads = rhythms::estimate_leads(phasors, memory);
  for (BlockEstimate& lead : timing.leads) {
    lead.value *= period / (2 * std::numbers::pi);
    lead.error *= period / (2 * std::numbers::pi);
  }
  return timing;
}

void add_pairs(const signal::PhaseSamples& phasors, const signal::PhaseSamples& coefficients,
               signal::Measure measure, Timing& timing) {
  const std::size_t channels = phasors.channels();
  timing.locking = timing.coherence = timing.phase_lag =
      std::vector<double>(channels * channels, NAN);
  for (std::size_t i = 0; i < channels; ++i) {
    for (std::size_t j = i + 1; j < channels; ++j) {
      const std::complex<double> product =
          rhythms::mean_product(phasors, i, j, 0, phasors.points());
      const std::size_t there = i * channels + j;
      const std::size_t back = j * channels + i;
      timing.locking[there] = timing.locking[back] = rhythms::locking_of(product, measure);
      timing.coherence[there] = timing.coherence[back] =
          std::norm(rhythms::mean_product(coefficients, i, j, 0, coefficients.points()));
      timing.phase_lag[there] = std::arg(product);
      timing.phase_lag[back] = -std::arg(product);
    }
  }
}

std::vector<float> order_in_columns(const RhythmsStudy& study,
                                    const signal::PhaseSamples& phasors) {
  const std::vector<double> order = rhythms::order_parameter(phasors);
  const std::size_t width = link_column_width(study);
  std::vector<float> columns;
  for (std::size_t t = 0; t < study.series.samples(); t += width) {
    const auto nearest =
        static_cast<std::size_t>(std::lround((t + (width - 1) / 2.0) / phasors.step));
    columns.push_back(static_cast<float>(order[std::min(nearest, order.size() - 1)]));
  }
  return columns;
}

void add_conditions(const RhythmsStudy& study, const signal::PhaseSamples& phasors,
                    const signal::LinkTrace& trace, double period, Timing& timing) {
  const rhythms::Course alignment = rhythms::alignment_course(phasors);
  const rhythms::Course links{{trace.links.begin(), trace.links.end()},
                              {trace.usable.begin(), trace.usable.end()}};
  const std::vector<std::int8_t>& conditions = study.series.conditions.of_sample;
  for (const int k : {0, 1}) {
    timing.alignment_in[k] =
        rhythms::estimate_mean(rhythms::within(alignment, phasors.step, conditions, k),
                               phase_memory(study, period) / phasors.step);
    timing.link_rate_in[k] = rhythms::estimate_mean(rhythms::within(links, 1, conditions, k),
                                                    study.locking.window_cycles * period / 2);
  }
}

Timing time_band(const RhythmsStudy& study, const Bands& bands, std::size_t band,
                 signal::Locking& locking) {
  const double period = study.grid.periods[bands.periods[band]];
  const signal::PhaseSamples phasors = locking.phasors(band, timing_points_a_cycle);
  Timing timing =
      timing_of(phasors, rhythms::mean_period(phasors), phase_memory(study, period) / phasors.step);
  add_pairs(phasors, locking.coefficients(band, timing_points_a_cycle), study.locking.measure,
            timing);
  timing.order = order_in_columns(study, phasors);
  if (!study.series.conditions.names.empty()) {
    add_conditions(study, phasors, locking.trace_links(band, bands.threshold[band]), period,
                   timing);
  }
  return timing;
}

void put_timings(Job& job, const std::string& group, const std::vector<Timing>& timings,
                 std::size_t channels) {
  const std::vector<BlockEstimate> alignments = each(timings, &Timing::alignment);
  const std::vector<BlockEstimate> leads = joined(timings, &Timing::leads);
  job.put(group + "/alignment", each(alignments, &BlockEstimate::value));
  job.put(group + "/alignment_interval", {intervals_of(alignments, 1), {timings.size(), 2}});
  job.put(group + "/lead", {each(leads, &BlockEstimate::value), {timings.size(), channels}});
  job.put(group + "/lead_interval", {intervals_of(leads), {timings.size(), channels, 2}});
}

void put_pairs(Job& job, const Bands& bands, const std::vector<Timing>& timings,
               std::size_t channels) {
  const tasks::Shape shape{bands.size(), channels, channels};
  Matrix<double> p_value(bands.size() * channels, channels, 1);
  auto next = bands.pair_p_value.begin();
  for (std::size_t first = 0; first < p_value.rows(); first += channels) {
    for (std::size_t i = 0; i < channels; ++i) {
      for (std::size_t j = i + 1; j < channels; ++j)
        p_value(first + i, j) = p_value(first + j, i) = *next++;
    }
  }
  job.put("/pairs/locking", {joined(timings, &Timing::locking), shape});
  job.put("/pairs/coherence", {joined(timings, &Timing::coherence), shape});
  job.put("/pairs/phase_lag", {joined(timings, &Timing::phase_lag), shape});
  job.put("/pairs/p_value", {p_value.flat(), shape});
}

}  // namespace

std::vector<double> intervals_of(const std::vector<BlockEstimate>& estimates, double bound) {
  return joined(estimates, [bound](const BlockEstimate& estimate) {
    return std::vector{std::max(estimate.value - estimate.margin(), -bound),
                       std::min(estimate.value + estimate.margin(), bound)};
  });
}

Stage timing_stage(const RhythmsStudy& study, std::size_t bands) {
  const std::size_t samples = study.series.samples();
  return {.name = "timing",
          .tasks = bands + study.steady.size(),
          .task_seconds = study.locking_seconds(30),
          .task_bytes = study.locking_bytes() + (16.0 * study.series.channels() + 64) * samples,
          .row_bytes = 48.0 * study.pairs() + 4.0 * samples / link_column_width(study)};
}

Timings measure_timings(Job& job, const RhythmsStudy& study, const Bands& bands) {
  const auto measure = [&](Task& task) {
    if (task.index() < bands.size()) {
      return time_band(study, bands, task.index(),
                       task.scratch([&] { return study.locking_at(bands.periods); }));
    }
    const double period = study.steady[task.index() - bands.size()].period;
    return timing_of(rhythms::block_phasors(study.series.values, period), period, 0);
  };
  const std::vector<Timing> rows = job.run(timing_stage(study, bands.size()), measure).rows;
  const auto cycles = rows.begin() + bands.size();
  Timings timings{{rows.begin(), cycles}, {cycles, rows.end()}};

  const std::size_t channels = study.series.channels();
  const std::size_t width = link_column_width(study);
  put_timings(job, "/bands", timings.of_bands, channels);
  job.put("/bands/order", {joined(timings.of_bands, &Timing::order),
                           {bands.size(), (study.series.samples() + width - 1) / width}});
  put_pairs(job, bands, timings.of_bands, channels);
  job.put("/cycles/period", each(study.steady, &rhythms::SteadyCycle::period));
  job.put("/cycles/p_value", each(study.steady, &rhythms::SteadyCycle::p_value));
  job.put("/cycles/strength", each(study.steady, &rhythms::SteadyCycle::strength));
  put_timings(job, "/cycles", timings.of_cycles, channels);
  return timings;
}

}  // namespace crowdspin::studies
