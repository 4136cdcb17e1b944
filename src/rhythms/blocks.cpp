#include "rhythms/blocks.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::rhythms {
namespace {

/// Over a window of `length` samples, which is centred as far as the record allows.
std::vector<double> moving_mean(std::span<const double> values, double length) {
  std::vector<double> sums(values.size() + 1);
  std::vector<double> counts(values.size() + 1);
  for (std::size_t t = 0; t < values.size(); ++t) {
    sums[t + 1] = sums[t] + (is_missing(values[t]) ? 0 : values[t]);
    counts[t + 1] = counts[t] + (is_missing(values[t]) ? 0 : 1);
  }
  const auto until = [&](const std::vector<double>& running, double time) {
    const std::size_t whole = std::min(static_cast<std::size_t>(time), values.size() - 1);
    return running[whole] + (time - whole) * (running[whole + 1] - running[whole]);
  };
  std::vector<double> means(values.size());
  for (std::size_t t = 0; t < values.size(); ++t) {
    const double from = std::max(0.0, std::min(t + 0.5 - length / 2, values.size() - length));
    means[t] = (until(sums, from + length) - until(sums, from)) /
               (until(counts, from + length) - until(counts, from));
  }
  return means;
}

}  // namespace

std::vector<double> about_moving_mean(std::span<const double> values, double period) {
  std::vector<double> swing = moving_mean(values, period);
  std::ranges::transform(values, swing, swing.begin(), [](double value, double level) {
    return is_missing(value) ? 0 : value - level;
  });
  return swing;
}

CycleBlocks::CycleBlocks(std::span<const double> values, double period)
    : period_(period), swing_(about_moving_mean(values, period)) {
  constexpr std::size_t most_blocks = 16;
  constexpr double only_rounding = 1e-12;
  const signal::WholeCycles cycles{period};
  const std::size_t repeats = cycles.repeats(values.size());
  const std::size_t blocks = std::min(repeats, most_blocks);
  for (std::size_t b = 0; b <= blocks; ++b) starts_.push_back(cycles.start(b * repeats / blocks));

  std::vector<double> squares = swing_;
  for (double& value : squares) value *= value;
  variance_ = mean(squares);
  const std::size_t cycles_a_block = repeats / blocks;
  const std::vector<double> local = moving_mean(squares, period * cycles_a_block);
  std::ranges::transform(swing_, local, swing_.begin(), [](double swing, double square) {
    return square > only_rounding ? swing / std::sqrt(square) : 0;
  });
}

std::vector<std::complex<double>> CycleBlocks::coefficients(int harmonic) const {
  std::vector<std::complex<double>> sums(starts_.size() - 1);
  for (std::size_t b = 0; b < sums.size(); ++b) {
    for_each_turn(period_ / harmonic, starts_[b], starts_[b + 1],
                  [&](std::size_t t, std::complex<double> turn) { sums[b] += swing_[t] * turn; });
    sums[b] /= static_cast<double>(starts_[b + 1] - starts_[b]);
  }
  return sums;
}

}  // namespace crowdspin::rhythms
