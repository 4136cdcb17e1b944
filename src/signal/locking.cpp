#include "crowdspin/signal/locking.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/signal/surrogates.hpp"
#include "signal/locking_state.hpp"

namespace crowdspin::signal {
namespace {

std::vector<PeriodPlan> plan_periods(std::size_t samples, const LockingSettings& settings) {
  const double longest = longest_usable_period(samples, settings.window_cycles);
  std::vector<PeriodPlan> plans;
  for (const double period : settings.periods) {
    if (period < shortest_usable_period) {
      throw InputError("A period of {:g} samples is too short. The shortest usable period is {:g}.",
                       period, shortest_usable_period);
    }
    if (period > longest) {
      throw InputError(
          "{:g} cycles of {:g} samples do not fit in a record of {}. The longest usable period is "
          "{:g} samples.",
          settings.window_cycles, period, samples, longest);
    }
    plans.emplace_back(period, samples, settings);
  }
  return plans;
}

std::vector<std::size_t> margins_for(std::span<const PeriodPlan> plans) {
  std::vector<std::size_t> margins(1);
  for (const PeriodPlan& plan : plans) {
    const std::size_t level = plan.wavelet.level();
    margins.resize(std::max(margins.size(), level + 1));
    margins[level] = std::max(margins[level], plan.margin());
  }
  return margins;
}

std::size_t most_points(std::span<const PeriodPlan> plans) {
  return plans.empty() ? 0 : std::ranges::max_element(plans, {}, &PeriodPlan::points)->points;
}

/// Only the upper tail of a histogram matters, so its first bin stands for all bins below this one.
/// Independent phases exceed it an eighth of the time or more.
std::size_t first_resolved_bin(const LockingSettings& settings) {
  if (settings.threshold_quantile < 0.95 || settings.measure == Measure::lagged) return 1;
  const double square = 4 * std::min(settings.wavelet_width, 1.0) / settings.window_cycles;
  return static_cast<std::size_t>(std::ceil(std::sqrt(std::min(square, 0.5)) * locking_bins));
}

}  // namespace

double longest_usable_period(std::size_t samples, double window_cycles) {
  return samples < 3 ? 0 : (samples - 1.0) / window_cycles;
}

double link_threshold(std::span<const std::int64_t> histogram, const LockingSettings& settings) {
  const std::int64_t total = std::accumulate(histogram.begin(), histogram.end(), std::int64_t{0});
  if (total == 0) return missing;
  double above = (1 - settings.threshold_quantile) * total;
  std::size_t edge = locking_bins;
  for (; edge > first_resolved_bin(settings); --edge) {
    const std::int64_t count = histogram[edge - 1];
    if (count > above) return (edge - above / count) / locking_bins;
    above -= count;
  }
  return static_cast<double>(edge) / locking_bins;
}

Locking::State::State(const Matrix<double>& series, const LockingSettings& chosen)
    : data(series),
      settings(chosen),
      plans(plan_periods(data.columns(), settings)),
      loaded(data.rows()),
      pyramid(data.rows(), data.columns(), margins_for(plans)),
      activity(data, pyramid.segment_length(), settings),
      usable(data.rows(), pyramid.segment_length()),
      sweep(data.rows(), most_points(plans)) {}

void Locking::State::load(std::size_t channel, std::span<const double> values) {
  const Scale scale = scale_of(values);
  std::vector<Gap> gaps = find_gaps(values);
  pyramid.load(channel, values, scale, gaps);
  activity.load(channel, pyramid, scale, std::move(gaps));
  loaded[channel] = true;
}

void Locking::State::load_rest() {
  for (std::size_t channel = 0; channel < data.rows(); ++channel) {
    if (!loaded[channel]) load(channel, data.row(channel));
  }
}

Locking::Locking(const Matrix<double>& data, const LockingSettings& settings)
    : state_(std::make_unique<State>(data, settings)) {}

Locking::Locking(Locking&&) noexcept = default;
Locking& Locking::operator=(Locking&&) noexcept = default;
Locking::~Locking() = default;

double Locking::bytes_needed(std::size_t channels, std::size_t samples,
                             const LockingSettings& settings) {
  const std::vector<PeriodPlan> plans = plan_periods(samples, settings);
  double rows = 0;
  double length = static_cast<double>(samples) / segment_count;
  for (const std::size_t margin : margins_for(plans)) {
    if (margin > 0) rows += length + 2.0 * margin;
    length /= 2;
  }
  // A sample takes a byte in the spins and two bits in masks, and one channel is worked on.
  return channels * (rows * sizeof(Row) + 1.25 * samples) + 32.0 * samples +
         4.0 * channels * channels + PairSweep::bytes_needed(channels, most_points(plans));
}

double Locking::multiply_adds(std::size_t channels, std::size_t samples,
                              const LockingSettings& settings) {
  // A point takes two for each channel and tap, and four for each pair.
  double total = 0;
  for (const PeriodPlan& plan : plan_periods(samples, settings)) {
    const double rows = samples / plan.step / segment_count + plan.points;
    total += rows * channels * (2.0 * plan.wavelet.tap_count() + 2.0 * (channels - 1));
  }
  return total;
}

double Locking::seconds_needed(std::size_t channels, std::size_t samples,
                               const LockingSettings& settings) {
  return 2e-9 * channels * samples + 2.2e-10 * multiply_adds(channels, samples, settings);
}

void Locking::load_channel(std::size_t channel, std::span<const double> values) {
  state_->load(channel, values);
}

void Locking::load(const Matrix<double>& values) {
  for (std::size_t channel = 0; channel < values.rows(); ++channel) {
    load_channel(channel, values.row(channel));
  }
}

void Locking::load_surrogate(SurrogateMaker& maker, const RandomKey& key) {
  maker.make(key, [&](std::size_t channel, std::span<const double> values) {
    load_channel(channel, values);
  });
}

void Locking::add_histogram(std::size_t period, std::span<std::int64_t> histogram) {
  State& state = *state_;
  const double least = static_cast<double>(first_resolved_bin(state.settings)) / locking_bins;
  const LinkCount count =
      state.sweep.count(state.prepare(period), state.pyramid, state.usable, least, histogram);
  histogram[0] += count.usable - count.links;
}

LinkCount Locking::count_links(std::size_t period, double threshold) {
  State& state = *state_;
  return state.sweep.count(state.prepare(period), state.pyramid, state.usable, threshold, {});
}

}  // namespace crowdspin::signal
