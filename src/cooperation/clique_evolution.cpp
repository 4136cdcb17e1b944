#include "crowdspin/cooperation/clique_evolution.hpp"

#include <algorithm>
#include <cmath>

#include "cooperation/leap.hpp"

namespace crowdspin::cooperation {

CliqueEvolution::CliqueEvolution(const Clique& clique, const Ramp& ramp, std::size_t goal)
    : clique_(clique),
      ramp_(ramp),
      absorbing_(goal <= clique.members()),
      chance_(std::min(goal, clique.members()) + 1),
      rise_(chance_.size()),
      fall_(chance_.size()) {
  chance_[0] = 1;
  follow(ramp);
}

void CliqueEvolution::follow(const Ramp& ramp) {
  ramp_ = ramp;
  set_rates(0, chance_.size() - 1);
}

// The rates between `first` and `last`. The gain is linear in k, so acceptances fall off
// geometrically on both sides of the hill's top, and a step of a ramp needs only three
// exponentials.
void CliqueEvolution::set_rates(std::size_t first, std::size_t last) {
  if (first == last) return;
  const double temperature = ramp_.at(done_);
  const double lowest_gain = clique_.gain(0);
  const double added_gain = clique_.gain(1) - lowest_gain;
  const auto top =
      std::clamp(static_cast<std::size_t>(std::ceil(-lowest_gain / added_gain)), first, last);
  const double decay = std::exp(-added_gain / temperature);
  const double pick = 1 / static_cast<double>(clique_.members());
  const auto set = [&](std::size_t k, double joins, double leaves) {
    rise_[k] = static_cast<double>(clique_.members() - k) * pick * joins;
    fall_[k + 1] = static_cast<double>(k + 1) * pick * leaves;
  };
  double joins = top > first ? std::min(std::exp(clique_.gain(top - 1) / temperature), 1.0) : 0;
  for (std::size_t k = top; k > first; --k, joins *= decay) set(k - 1, joins, 1);
  double leaves = std::min(std::exp(-clique_.gain(top) / temperature), 1.0);
  for (std::size_t k = top; k < last; ++k, leaves *= decay) set(k, 1, leaves);
  if (absorbing_) fall_.back() = 0;
}

std::vector<double> CliqueEvolution::walk(std::uint64_t steps) {
  constexpr double negligible = 1e-30;
  const bool ramped = ramp_.slope() != 0;
  std::vector<double> sum(chance_.size());
  std::vector<double> flux(chance_.size() + 1);  // The net flow from k - 1 to k.
  for (const std::uint64_t end = done_ + steps; done_ < end; ++done_) {
    const std::size_t low = low_ > 0 ? low_ - 1 : 0;
    const std::size_t high = std::min(high_ + 1, chance_.size() - 1);
    if (ramped) set_rates(low, high);
    flux[low] = flux[high + 1] = 0;
    for (std::size_t k = low; k < high; ++k) {
      flux[k + 1] = chance_[k] * rise_[k] - chance_[k + 1] * fall_[k + 1];
    }
    for (std::size_t k = low; k <= high; ++k) {
      chance_[k] += flux[k] - flux[k + 1];
      sum[k] += chance_[k];
    }
    for (low_ = low; chance_[low_] < negligible; ++low_) chance_[low_] = 0;
    for (high_ = high; chance_[high_] < negligible; --high_) chance_[high_] = 0;
  }
  return sum;
}

std::vector<double> CliqueEvolution::advance(std::uint64_t end) {
  // A leap costs as much as this many steps of all states, but a walk updates only the likely ones.
  constexpr std::uint64_t leap_cost = 1000;
  const std::size_t states = chance_.size();
  const std::uint64_t steps = end - done_;
  const std::uint64_t worth_a_leap = std::max(leap_cost * states / (high_ - low_ + 20), leap_cost);
  if (ramp_.slope() == 0 && steps >= worth_a_leap) {
    if (auto leapt = leap({rise_, fall_}, chance_, steps)) {
      chance_ = std::move(leapt->last);
      low_ = 0;
      high_ = chance_.size() - 1;
      done_ = end;
      return std::move(leapt->visits);
    }
  }
  // Far enough for a leap to be worth another try, but not for longer than a moment.
  return walk(std::min({steps, leap_cost + 4 * states, 1 + 100'000'000 / states}));
}

}  // namespace crowdspin::cooperation
