#include "crowdspin/analysis/cycle.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/parallel.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/signal/spectrum.hpp"

namespace crowdspin::analysis {
namespace {

constexpr double seconds_a_day = 86'400;
constexpr std::size_t days_a_week = 7;

/// Ranks with a mean of 0, so that spikes do not decide. A missing sample is 0.
void centre_ranks(std::span<const double> values, std::span<double> ranks) {
  std::vector<double> sorted(values.begin(), values.end());
  std::erase_if(sorted, is_missing);
  std::ranges::sort(sorted);
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (is_missing(values[t])) continue;
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), values[t]);
    const double middle = (first - sorted.begin()) + 0.5 * (end - first);
    ranks[t] = middle / sorted.size() - 0.5;
  }
}

Matrix<double> centred_ranks(const Matrix<double>& values) {
  Matrix<double> ranks(values.rows(), values.columns());
  parallel_for(values.rows(), [&](std::size_t c) { centre_ranks(values.row(c), ranks.row(c)); });
  return ranks;
}

/// The correlation between the profiles of two days, averaged over the channels.
double likeness(const Matrix<double>& ranks, const Cycle& days, std::size_t a, std::size_t b) {
  const auto length = static_cast<std::size_t>(days.length);
  double sum = 0;
  for (std::size_t c = 0; c < ranks.rows(); ++c) {
    const double r = correlation(ranks.row(c).subspan(days.start(a), length),
                                 ranks.row(c).subspan(days.start(b), length));
    if (std::isfinite(r)) sum += r;
  }
  return sum / ranks.rows();
}

// A cycle that is missed brings false findings, while one that is not there only costs power. So
// both tests lean towards the cycle, unless there would be very few to shift by.

bool has_daily_profile(const Matrix<double>& ranks, const Cycle& days) {
  std::vector<double> neighbours;
  for (std::size_t day = 1; day < days.repeats(ranks.columns()); ++day) {
    neighbours.push_back(likeness(ranks, days, day - 1, day));
  }
  const double chance = 1 / std::sqrt(days.length * ranks.rows() * neighbours.size());
  return mean(neighbours) > 2 * chance;
}

/// Whether a day is more like the same day of the next week than both are like the days between.
bool has_weekly_profile(const Matrix<double>& ranks, const Cycle& days) {
  const std::size_t count = days.repeats(ranks.columns());
  if (count < 2 * days_a_week) return false;
  std::vector<double> gains;
  for (std::size_t day = 0; day + days_a_week < count; ++day) {
    double between = 0;
    for (const std::size_t middle : {day + 3, day + 4}) {
      between += likeness(ranks, days, day, middle) + likeness(ranks, days, middle, day + 7);
    }
    gains.push_back(likeness(ranks, days, day, day + days_a_week) - between / 4);
  }
  return mean(gains) > (count < 4 * days_a_week ? 2.5 : 1.5) * standard_error(gains);
}

Cycle day_or_week(const Matrix<double>& ranks, double day) {
  const Cycle days{day, day};
  return has_weekly_profile(ranks, days) ? Cycle{day * days_a_week, day} : days;
}

/// The covariance of samples that lie whole periods apart. Near ones, which are alike in any slow
/// series, are left out.
double recurrence(std::span<const double> autocovariance, double period) {
  const double samples = autocovariance.size();
  double products = 0;
  double pairs = 0;
  for (double k = std::ceil(samples / 16 / period); k * period < samples - 1; ++k) {
    const std::size_t lag = std::lround(k * period);
    products += autocovariance[lag];
    pairs += samples - lag;
  }
  return products / pairs;
}

/// The period with the highest recurrence. Chance scatters the recurrence evenly about 0, by an
/// amount that grows with the root of the period, so a cycle must stand out from the lowest.
Cycle search_cycle(const Matrix<double>& ranks) {
  constexpr std::size_t shortest = 4;
  const std::size_t longest = ranks.columns() / 4;
  std::vector<double> products(ranks.columns());
  for (std::size_t c = 0; c < ranks.rows(); ++c) {
    std::ranges::transform(products, signal::autocovariance(ranks.row(c)), products.begin(),
                           std::plus());
  }
  const double of_any_lag = recurrence(products, 1);
  const auto score = [&](double period) { return recurrence(products, period) - of_any_lag; };
  std::vector<double> scores(longest + 1);
  double scatter = 0;
  for (std::size_t period = shortest; period <= longest; ++period) {
    scores[period] = score(period);
    scatter = std::max(scatter, -scores[period] / std::sqrt(period));
  }
  std::size_t best = 0;
  for (std::size_t period = shortest; period <= longest; ++period) {
    if (scores[period] > std::max(scores[best], 2 * scatter * std::sqrt(period))) best = period;
  }
  // Any multiple of a cycle recurs as well as the cycle itself.
  for (std::size_t parts = best / shortest; parts > 0; --parts) {
    const double period = static_cast<double>(best) / parts;
    if (score(period) < 0.9 * scores[best]) continue;
    // A rhythm that comes and goes recurs after one period far better than after many.
    const std::size_t lag = std::lround(period);
    const double at_once = products[lag] / (ranks.columns() - lag);
    return 2.5 * scores[best] > at_once ? day_or_week(ranks, period) : Cycle{};
  }
  return {};
}

/// Whether `period` is within 4% of `frequency`, in cycles a day, and slow enough for the wavelet
/// to tell it from lines one cycle a day away.
bool is_line_at(const Cycle& cycle, double period, double frequency) {
  return cycle.exists() && frequency <= 8 && std::abs(frequency * period / cycle.day - 1) <= 0.04;
}

bool is_near(double a, double b) { return std::abs(a - b) <= 1e-9 * b; }

}  // namespace

std::size_t Cycle::repeats(std::size_t samples) const {
  return static_cast<std::size_t>(samples / length + 1e-9);
}

std::size_t Cycle::start(std::size_t index) const { return std::llround(index * length); }

std::optional<int> Cycle::harmonic_at(double period) const {
  const double k = std::round(day / period);
  return is_line_at(*this, period, k) ? std::optional<int>(k) : std::nullopt;
}

bool Cycle::makes_side_band(double carrier, double period) const {
  const double k = std::round(day / period - day / carrier);
  return k != 0 && std::abs(k) <= 3 && is_line_at(*this, period, day / carrier + k);
}

std::optional<double> samples_a_day(const Series& series) {
  const double day = seconds_a_day / series.step;
  return series.has_clock && day >= 4 ? std::optional(day) : std::nullopt;
}

Cycle given_cycle(double length, const Series& series) {
  const bool is_week = is_near(length, days_a_week * samples_a_day(series).value_or(0));
  const Cycle cycle{length, is_week ? length / days_a_week : length};
  if (length < 2 || cycle.repeats(series.samples()) < 2) {
    throw InputError("--cycle: give a length from {} to half the record, {}, or 'none'.",
                     series.describe_length(2), series.describe_length(series.samples() / 2.0));
  }
  return cycle;
}

Cycle detect_cycle(const Series& series) {
  const Matrix<double> ranks = centred_ranks(series.values);
  if (const auto day = samples_a_day(series); day && series.samples() >= 2 * *day) {
    const Cycle cycle = day_or_week(ranks, *day);
    if (cycle.length > *day || has_daily_profile(ranks, cycle)) return cycle;
  }
  return search_cycle(ranks);
}

std::string describe_shifts(const Cycle& cycle, const Series& series) {
  if (!cycle.exists()) return "any number of samples";
  if (is_near(cycle.day, samples_a_day(series).value_or(0))) {
    return cycle.length > cycle.day ? "whole weeks" : "whole days";
  }
  return "whole cycles of " + series.describe_length(cycle.length);
}

}  // namespace crowdspin::analysis
