#include "maxent/descent.hpp"

namespace crowdspin::maxent {

Walker::Walker(const LocalFields& local, std::size_t spins, State start)
    : local_(local),
      state_(start.begin(), start.end()),
      signs_(local.width()),
      fields_(local.width()),
      potential_rises_(local.potential_rises(start)) {
  expand_signs(start, spins, signs_.data());
  local.compute(start, fields_.data());
  energy_ = local.energy(signs_.data(), fields_.data()) - local.potential(start);
  signs_.resize(spins);
}

void Walker::step(std::size_t spin) {
  energy_ += rise(spin);
  flip(state_, spin);
  signs_[spin] = -signs_[spin];
  potential_rises_ = local_.potential_rises(state_);
  local_.flipped(spin, signs_[spin], fields_.data());
}

bool Walker::at_strict_minimum() const {
  for (std::size_t spin = 0; spin < signs_.size(); ++spin) {
    if (rise(spin) <= energy_tie) return false;
  }
  return true;
}

void Walker::descend_steepest() {
  for (;;) {
    std::size_t steepest = signs_.size();
    double lowest = 0;
    for (std::size_t spin = 0; spin < signs_.size(); ++spin) {
      if (rise(spin) < lowest - energy_tie) {
        lowest = rise(spin);
        steepest = spin;
      }
    }
    if (steepest == signs_.size()) return;
    step(steepest);
  }
}

void Walker::descend_randomly(Random& random) {
  std::vector<std::size_t> downhill(signs_.size());
  for (;;) {
    std::size_t count = 0;
    for (std::size_t spin = 0; spin < signs_.size(); ++spin) {
      downhill[count] = spin;
      count += static_cast<std::size_t>(rise(spin) < -energy_tie);
    }
    if (count == 0) return;
    step(downhill[random.below(count)]);
  }
}

double Walker::walk_to(State goal) {
  std::vector<std::size_t> needed;
  for (std::size_t spin = 0; spin < signs_.size(); ++spin) {
    if (is_up(state_, spin) != is_up(goal, spin)) needed.push_back(spin);
  }
  double highest = energy_;
  while (!needed.empty()) {
    const auto cheapest =
        std::ranges::min_element(needed, {}, [&](auto spin) { return rise(spin); });
    step(*cheapest);
    needed.erase(cheapest);
    highest = std::max(highest, energy_);
  }
  return highest;
}

}  // namespace crowdspin::maxent
