#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "crowdspin/cooperation/clique.hpp"

namespace crowdspin::cooperation {
namespace {

constexpr double negligible_chance = 1e-30;
constexpr double leap_tolerance = 1e-9;
constexpr std::uint64_t longest_leap = 100'000;

std::vector<double> difference(std::vector<double> values, const std::vector<double>& less) {
  for (std::size_t k = 0; k < values.size(); ++k) values[k] -= less[k];
  return values;
}

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

CliqueEvolution::CliqueEvolution(const Clique& clique, const Ramp& ramp, std::size_t goal)
    : clique_(clique),
      ramp_(ramp),
      absorbing_(goal <= clique.members()),
      chance_(std::min(goal, clique.members()) + 1),
      rise_(chance_.size()),
      fall_(chance_.size()),
      flux_(chance_.size() + 1) {
  chance_[0] = 1;
  set_rates(0, chance_.size() - 1);
}

void CliqueEvolution::set_rates(std::size_t first, std::size_t last) {
  const double temperature = ramp_.at(done_);
  for (std::size_t k = first; k <= last; ++k) {
    rise_[k] = clique_.rise_chance(k, temperature);
    fall_[k] = clique_.fall_chance(k, temperature);
  }
  if (absorbing_) fall_.back() = 0;
}

void CliqueEvolution::walk(std::uint64_t steps, std::vector<double>& sum) {
  const bool ramped = ramp_.slope() != 0;
  for (const std::uint64_t end = done_ + steps; done_ < end; ++done_) {
    const std::size_t low = low_ > 0 ? low_ - 1 : 0;
    const std::size_t high = std::min(high_ + 1, chance_.size() - 1);
    if (ramped) set_rates(low, high);
    // flux_[k] is the net flow from k - 1 to k.
    flux_[low] = flux_[high + 1] = 0;
    for (std::size_t k = low; k < high; ++k) {
      flux_[k + 1] = chance_[k] * rise_[k] - chance_[k + 1] * fall_[k + 1];
    }
    for (std::size_t k = low; k <= high; ++k) {
      chance_[k] += flux_[k] - flux_[k + 1];
      sum[k] += chance_[k];
    }
    for (low_ = low; chance_[low_] < negligible_chance; ++low_) chance_[low_] = 0;
    for (high_ = high; chance_[high_] < negligible_chance; --high_) chance_[high_] = 0;
  }
}

// Once only the slowest mode is left, each stride changes the distribution by a fixed multiple of
// the change before. This walks two strides to find that ratio, and sums the geometric series to
// `end` if the misfit r allows: a step never enlarges an error, so J strides add at most r J^2.
void CliqueEvolution::leap(std::uint64_t stride, std::uint64_t end, std::vector<double>& sum) {
  const std::size_t states = chance_.size();
  std::array<std::vector<double>, 2> change;
  std::array<std::vector<double>, 2> visits;
  for (std::size_t turn = 0; turn < 2; ++turn) {
    const std::vector<double> before = chance_;
    visits[turn].resize(states);
    walk(stride, visits[turn]);
    change[turn] = difference(chance_, before);
    for (std::size_t k = 0; k < states; ++k) sum[k] += visits[turn][k];
  }
  const double size = dot(change[0], change[0]);
  const double ratio = size > 0 ? std::clamp(dot(change[0], change[1]) / size, 0.0, 1.0) : 0;
  double misfit = 0;
  for (std::size_t k = 0; k < states; ++k) misfit += std::abs(change[1][k] - ratio * change[0][k]);
  const std::uint64_t strides = (end - done_) / stride;
  const auto count = static_cast<double>(strides);
  if (strides > longest_leap || misfit * count * count > leap_tolerance) return;

  double series = 0;
  double series_sum = 0;
  for (std::uint64_t index = 0; index < strides; ++index) {
    series = ratio * (1 + series);
    series_sum += series;
  }
  for (std::size_t k = 0; k < states; ++k) {
    chance_[k] += series * change[1][k];
    sum[k] += count * visits[1][k] + series_sum * (visits[1][k] - visits[0][k]);
  }
  low_ = 0;
  high_ = states - 1;
  done_ += strides * stride;
}

std::vector<double> CliqueEvolution::advance(std::uint64_t steps) {
  std::vector<double> sum(chance_.size());
  const std::uint64_t end = done_ + steps;
  // Strides are even, because at high T nearly every step flips and the chain alternates.
  for (std::uint64_t stride = 4 * chance_.size(); ramp_.slope() == 0 && end - done_ >= 4 * stride;
       stride += stride / 4 * 2) {
    leap(stride, end, sum);
  }
  walk(end - done_, sum);
  return sum;
}

}  // namespace crowdspin::cooperation
