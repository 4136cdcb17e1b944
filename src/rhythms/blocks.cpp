#include "rhythms/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/core/series.hpp"

namespace crowdspin::rhythms {

std::vector<double> about_moving_mean(std::span<const double> values, double period) {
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
  std::vector<double> swing(values.size());
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (is_missing(values[t])) continue;
    const double from = std::clamp(t + 0.5 - period / 2, 0.0, values.size() - period);
    swing[t] = values[t] - (until(sums, from + period) - until(sums, from)) /
                               (until(counts, from + period) - until(counts, from));
  }
  return swing;
}

CycleBlocks::CycleBlocks(std::span<const double> values, double period)
    : period_(period), swing_(about_moving_mean(values, period)) {
  constexpr std::size_t most_blocks = 16;
  const signal::WholeCycles cycles{period};
  const std::size_t repeats = cycles.repeats(values.size());
  const std::size_t blocks = std::min(repeats, most_blocks);
  for (std::size_t b = 0; b <= blocks; ++b) starts_.push_back(cycles.start(b * repeats / blocks));
  for (std::size_t b = 0; b < blocks; ++b) {
    const std::span block = std::span(swing_).subspan(starts_[b], starts_[b + 1] - starts_[b]);
    const double squares = std::inner_product(block.begin(), block.end(), block.begin(), 0.0);
    deviations_.push_back(std::sqrt(squares / block.size()));
    variance_ += squares / starts_.back();
  }
}

std::vector<std::complex<double>> CycleBlocks::coefficients(int harmonic) const {
  constexpr double only_rounding = 1e-9;
  std::vector<std::complex<double>> sums(deviations_.size());
  for (std::size_t b = 0; b < sums.size(); ++b) {
    if (!(deviations_[b] > only_rounding)) continue;
    for_each_turn(period_ / harmonic, starts_[b], starts_[b + 1],
                  [&](std::size_t t, std::complex<double> turn) { sums[b] += swing_[t] * turn; });
    sums[b] /= deviations_[b] * static_cast<double>(starts_[b + 1] - starts_[b]);
  }
  return sums;
}

}  // namespace crowdspin::rhythms
