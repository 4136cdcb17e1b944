#include "crowdspin/rhythms/background.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/core/parallel.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::rhythms {
namespace {

double mean_magnitude(std::span<const double> values) {
  double sum = 0;
  double observed = 0;
  for (const double value : values) {
    if (is_missing(value)) continue;
    sum += std::abs(value);
    ++observed;
  }
  return sum / observed;
}

/// The level at the middles of pieces, joined by straight lines.
void join_knots(std::span<const double> knots, const Cycle& pieces, std::span<double> curve) {
  constexpr double lowest_level = 0.02;
  for (std::size_t t = 0; t < curve.size(); ++t) {
    const double place = std::clamp((t + 0.5) / pieces.length - 0.5, 0.0, knots.size() - 1.0);
    const std::size_t left = std::min(static_cast<std::size_t>(place), knots.size() - 2);
    curve[t] = std::max(lowest_level, std::lerp(knots[left], knots[left + 1], place - left));
  }
}

/// How much each place in a piece adds to its level, over all channels.
std::vector<double> weights_in_piece(const Matrix<double>& data, const Cycle& pieces) {
  std::vector<double> weights(static_cast<std::size_t>(std::ceil(pieces.length)));
  for (std::size_t c = 0; c < data.rows(); ++c) {
    const double usual = mean_magnitude(data.row(c));
    for (std::size_t piece = 0; piece < pieces.repeats(data.columns()); ++piece) {
      const std::size_t start = pieces.start(piece);
      const std::size_t end = pieces.start(piece + 1);
      for (std::size_t t = start; t < end; ++t) {
        if (data(c, t) > 0) weights[t - start] += data(c, t) / usual;
      }
    }
  }
  return weights;
}

/// Days, or runs of short cycles that make a level steady.
Cycle level_pieces(std::size_t samples, const Cycle& cycle) {
  const double steady = std::max(64.0, samples / 128.0);
  return {cycle.day * std::ceil(steady / cycle.day), cycle.day};
}

/// A curve that gives each of those pieces its level.
std::vector<double> level_curve(const Matrix<double>& data, const Cycle& cycle) {
  const Cycle pieces = level_pieces(data.columns(), cycle);
  const std::vector<double> levels = activity_levels(data, pieces);
  if (levels.size() < 2 || std::ranges::any_of(data.flat(), [](double x) { return x < 0; })) {
    return std::vector<double>(cycle.start(cycle.repeats(data.columns())), 1);
  }
  // The levels themselves, as knots, would flatten a peak and lag behind a busy morning.
  constexpr int corrections = 4;
  const std::vector<double> weights = weights_in_piece(data, pieces);
  std::vector<double> knots = levels;
  std::vector<double> curve(data.columns());
  join_knots(knots, pieces, curve);
  for (int correction = 0; correction < corrections; ++correction) {
    for (std::size_t piece = 0; piece < knots.size(); ++piece) {
      const auto begin = curve.begin() + pieces.start(piece);
      const auto end = curve.begin() + pieces.start(piece + 1);
      knots[piece] *= levels[piece] * std::reduce(weights.begin(), weights.end()) /
                      std::inner_product(begin, end, weights.begin(), 0.0);
    }
    join_knots(knots, pieces, curve);
  }
  curve.resize(cycle.start(cycle.repeats(data.columns())));
  return curve;
}

}  // namespace

std::vector<double> activity_levels(const Matrix<double>& data, const Cycle& pieces) {
  Matrix<double> levels(data.rows(), pieces.repeats(data.columns()));
  for (std::size_t c = 0; c < data.rows(); ++c) {
    const double usual = mean_magnitude(data.row(c));
    for (std::size_t piece = 0; piece < levels.columns(); ++piece) {
      const std::size_t start = pieces.start(piece);
      levels(c, piece) =
          mean_magnitude(data.row(c).subspan(start, pieces.start(piece + 1) - start)) / usual;
    }
  }
  std::vector<double> medians;
  for (std::size_t piece = 0; piece < levels.columns(); ++piece) {
    const double median = quantile(levels.column(piece), 0.5);
    const double last_known = medians.empty() ? 1 : medians.back();
    medians.push_back(std::isnan(median) ? last_known : median);
  }
  return medians;
}

template <class Visit>
void Background::for_each_place(const Visit& visit) const {
  if (!cycle_.exists()) {
    for (std::size_t t = 0; t < level_.size(); ++t) visit(t, 0);
    return;
  }
  const std::size_t weekend_places = profile_.columns() / 2;
  for (std::size_t index = 0; cycle_.start(index) < level_.size(); ++index) {
    const std::size_t start = cycle_.start(index);
    const std::size_t end = cycle_.start(index + 1);
    for (std::size_t t = start; t < end; ++t) {
      const bool is_weekend =
          weekend_start_ && static_cast<int>(7 + (t - *weekend_start_) / cycle_.day) % 7 < 2;
      visit(t, t - start + (is_weekend ? weekend_places : 0));
    }
  }
}

Background Background::fit(const Series& series, const Cycle& cycle) {
  Background plain(series.values, cycle, level_curve(series.values, cycle), std::nullopt);
  // A record of two weeks is shifted by weeks, if it has weekends.
  const std::size_t days = cycle.repeats(series.samples());
  if (samples_a_day(series) != cycle.length || days < 3 || days >= 14) return plain;

  std::optional<Background> best;
  const double midnight = -std::fmod(series.start / series.step, cycle.day);
  double least_misfit = 0.92;
  for (int first_day = 0; first_day < 7; ++first_day) {
    Background trial(series.values, cycle, plain.level_, midnight + first_day * cycle.day);
    const double misfit = trial.misfit_against(plain);
    if (misfit < least_misfit) {
      least_misfit = misfit;
      best = std::move(trial);
    }
  }
  return best ? std::move(*best) : std::move(plain);
}

Background::Background(const Matrix<double>& data, const Cycle& cycle, std::vector<double> level,
                       std::optional<double> weekend_start)
    : cycle_(cycle),
      weekend_start_(weekend_start),
      level_(std::move(level)),
      scale_(level_.size()),
      profile_(data.rows(), 2 * static_cast<std::size_t>(std::ceil(cycle.length))),
      misfit_(data.rows()),
      residuals_(data.rows(), level_.size()) {
  std::vector<double> sums(profile_.columns());
  for_each_place([&](std::size_t t, std::size_t place) { sums[place] += level_[t]; });
  // The variance of counts grows with their level, less the share that the profile absorbs.
  constexpr double most_absorbed = 0.99;
  std::vector<double> absorbed(level_.size());
  for_each_place([&](std::size_t t, std::size_t place) {
    absorbed[t] = level_[t] / sums[place];
    scale_[t] = std::sqrt(level_[t] * (1 - std::min(most_absorbed, absorbed[t])));
  });
  swell_ = standard_deviation(absorbed) / mean(absorbed);
  parallel_for(data.rows(), [&](std::size_t c) { fit_channel(c, data.row(c)); });
}

void Background::fit_channel(std::size_t channel, std::span<const double> values) {
  const std::span<double> profile = profile_.row(channel);
  std::vector<double> exposure(profile.size());
  for_each_place([&](std::size_t t, std::size_t place) {
    if (is_missing(values[t])) return;
    profile[place] += values[t];
    exposure[place] += level_[t];
  });
  std::ranges::transform(profile, exposure, profile.begin(), std::divides());
  double squares = 0;
  double terms = 0;
  for_each_place([&](std::size_t t, std::size_t place) {
    const double residual = (values[t] - level_[t] * profile[place]) / scale_[t];
    residuals_(channel, t) = residual;
    // A sample that is alone at its place fits exactly, and says nothing.
    if (is_missing(residual) || level_[t] == exposure[place]) return;
    squares += residual * residual;
    ++terms;
  });
  misfit_[channel] = squares / terms;
}

double Background::misfit_against(const Background& other) const {
  std::vector<double> ratios;
  for (std::size_t c = 0; c < misfit_.size(); ++c) {
    if (other.misfit_[c] > 0) ratios.push_back(misfit_[c] / other.misfit_[c]);
  }
  return quantile(ratios, 0.5);
}

double Background::shortest_swell() const {
  return 1.5 * level_pieces(level_.size(), cycle_).length;
}

void Background::restore(std::size_t channel, std::span<double> residuals) const {
  const std::span<const double> profile = profile_.row(channel);
  for_each_place([&](std::size_t t, std::size_t place) {
    residuals[t] = level_[t] * profile[place] + scale_[t] * residuals[t];
  });
}

}  // namespace crowdspin::rhythms
