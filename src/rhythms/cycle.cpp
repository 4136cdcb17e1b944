#include "crowdspin/rhythms/cycle.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/error.hpp"
#include "crowdspin/core/parallel.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/signal/ranks.hpp"

namespace crowdspin::rhythms {
namespace {

constexpr double seconds_a_day = 86'400;
constexpr std::size_t days_a_week = 7;

/// Ranks, so that spikes do not decide.
Matrix<double> ranked_channels(const Matrix<double>& values) {
  Matrix<double> ranks(values.rows(), values.columns());
  parallel_for(values.rows(), [&](std::size_t c) {
    std::ranges::copy(signal::centred_ranks(values.row(c)), ranks.row(c).begin());
  });
  return ranks;
}

/// Each channel's profile on each whole day.
class DayProfiles {
 public:
  DayProfiles(const Matrix<double>& ranks, double day)
      : ranks_(ranks),
        days_{day, day},
        means_(ranks.rows(), count()),
        lengths_(ranks.rows(), count()) {
    for (std::size_t c = 0; c < ranks.rows(); ++c) {
      for (std::size_t d = 0; d < count(); ++d) {
        means_(c, d) = mean(profile(c, d));
        lengths_(c, d) = std::sqrt(product(c, d, d));
      }
    }
  }

  [[nodiscard]] std::size_t count() const { return days_.repeats(ranks_.columns()); }

  /// The correlation between two days, averaged over the channels. A constant day has none.
  [[nodiscard]] double likeness(std::size_t a, std::size_t b) const {
    double sum = 0;
    for (std::size_t c = 0; c < ranks_.rows(); ++c) {
      const double lengths = lengths_(c, a) * lengths_(c, b);
      if (lengths > 0) sum += product(c, a, b) / lengths;
    }
    return sum / ranks_.rows();
  }

 private:
  [[nodiscard]] std::span<const double> profile(std::size_t channel, std::size_t day) const {
    return ranks_.row(channel).subspan(days_.start(day), static_cast<std::size_t>(days_.length));
  }

  [[nodiscard]] double product(std::size_t c, std::size_t a, std::size_t b) const {
    const std::span first = profile(c, a);
    return std::transform_reduce(first.begin(), first.end(), profile(c, b).begin(), 0.0,
                                 std::plus(),
                                 [mean_a = means_(c, a), mean_b = means_(c, b)](
                                     double x, double y) { return (x - mean_a) * (y - mean_b); });
  }

  const Matrix<double>& ranks_;
  Cycle days_;
  Matrix<double> means_;  ///< [channel, day]
  Matrix<double> lengths_;
};

// A cycle that is missed brings false findings, while one that is not there only costs power. So
// both tests lean towards the cycle, unless there would be very few to shift by.

/// `values_a_day` counts those of all channels.
bool has_daily_profile(const DayProfiles& days, double values_a_day) {
  std::vector<double> neighbours;
  for (std::size_t day = 1; day < days.count(); ++day) {
    neighbours.push_back(days.likeness(day - 1, day));
  }
  const double chance = 1 / std::sqrt(values_a_day * neighbours.size());
  return mean(neighbours) > 2 * chance;
}

/// Whether a day is more like the same day of the next week than both are like the days between.
bool has_weekly_profile(const DayProfiles& days) {
  if (days.count() < 2 * days_a_week) return false;
  std::vector<double> gains;
  for (std::size_t day = 0; day + days_a_week < days.count(); ++day) {
    double between = 0;
    for (const std::size_t middle : {day + 3, day + 4}) {
      between += days.likeness(day, middle) + days.likeness(middle, day + days_a_week);
    }
    gains.push_back(days.likeness(day, day + days_a_week) - between / 4);
  }
  return mean(gains) > (days.count() < 4 * days_a_week ? 2.5 : 1.5) * standard_error(gains);
}

Cycle day_or_week(const DayProfiles& days, double day) {
  return {has_weekly_profile(days) ? day * days_a_week : day, day};
}

/// Whether `period` is within 4% of `frequency`, in cycles a day, and slow enough for the wavelet
/// to tell it from lines one cycle a day away.
bool is_line_at(const Cycle& cycle, double period, double frequency) {
  return cycle.exists() && frequency <= 8 && std::abs(frequency * period / cycle.day - 1) <= 0.04;
}

bool is_near(double a, double b) { return std::abs(a - b) <= 1e-9 * b; }

bool is_multiple(double length, double part) {
  return length >= part && is_near(std::round(length / part) * part, length);
}

}  // namespace

bool Cycle::keeps(double period) const {
  return is_multiple(length, 1) && is_multiple(length, period);
}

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

Cycle choose_cycle(const Series& series, const std::vector<SteadyCycle>& steady) {
  if (const auto day = samples_a_day(series); day && series.samples() >= 2 * *day) {
    const Matrix<double> ranks = ranked_channels(series.values);
    const DayProfiles days(ranks, *day);
    const Cycle cycle = day_or_week(days, *day);
    if (cycle.length > *day || has_daily_profile(days, *day * ranks.rows())) return cycle;
  }
  Cycle cycle;
  for (const double period : each(steady, &SteadyCycle::period)) {
    if (4 * period > series.samples() || (cycle.exists() && !is_multiple(period, cycle.length))) {
      continue;
    }
    const bool is_week = cycle.exists() && is_multiple(period, days_a_week * cycle.length);
    cycle = {period, is_week ? period / days_a_week : period};
  }
  return cycle;
}

std::string describe_shifts(const Cycle& cycle, const Series& series) {
  if (!cycle.exists()) return "any number of samples";
  if (const auto name = calendar_name(cycle.length, series)) return "whole " + *name + "s";
  return "whole cycles of " + series.describe_length(cycle.length);
}

}  // namespace crowdspin::rhythms
