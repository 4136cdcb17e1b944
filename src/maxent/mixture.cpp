#include "maxent/mixture.hpp"

#include <cmath>
#include <numeric>

#include "crowdspin/maxent/model.hpp"

namespace crowdspin::maxent {
namespace {

/// Adds about `count` patterns, each with a chance in proportion to its priority, and divides its
/// count by that chance. The counts are scaled to an expected sum of `share`.
void add_thinned(Patterns& mixture, const Patterns& source, std::span<const double> priorities,
                 double count, double share) {
  // No chance exceeds 1, so the others must grow to make up the count.
  double scale = count / std::reduce(priorities.begin(), priorities.end());
  for (int round = 0; round < 6; ++round) {
    double expected = 0;
    for (const double priority : priorities) expected += std::min(scale * priority, 1.0);
    scale *= count / expected;
  }
  double owed = 0.5;
  for (std::size_t p = 0; p < source.size(); ++p) {
    const double chance = std::min(scale * priorities[p], 1.0);
    owed += chance;
    if (owed < 1) continue;
    owed -= 1;
    mixture.add(source.state(p), share * source.counts()[p] / source.samples() / chance);
  }
}

/// Favours rare states and rare numbers of up spins, which alone show the curvature of a burst.
std::vector<double> priorities_of(const Patterns& states) {
  std::vector<double> priorities(states.size());
  std::vector<double> by_up_count(states.spins() + 1);
  for (std::size_t p = 0; p < states.size(); ++p) {
    priorities[p] = std::sqrt(states.counts()[p]);
    by_up_count[count_up(states.state(p))] += priorities[p];
  }
  for (double& sum : by_up_count) sum = std::pow(sum, 0.75);
  for (std::size_t p = 0; p < states.size(); ++p) {
    priorities[p] /= by_up_count[count_up(states.state(p))];
  }
  return priorities;
}

}  // namespace

std::size_t mixture_size(std::size_t spins) {
  return std::min(std::max<std::size_t>(parameter_count(spins), 4096), (1U << 25) / spins);
}

Patterns thinned(const Patterns& states, double count) {
  Patterns few(states.spins());
  add_thinned(few, states, priorities_of(states), count, states.samples());
  return few;
}

Patterns mixture_of(const Patterns& states, const Patterns& data) {
  Patterns mixture(states.spins());
  const auto count = static_cast<double>(mixture_size(states.spins()));
  add_thinned(mixture, states, priorities_of(states), count, 1);
  add_thinned(mixture, data, data.counts(), count / 4, 0.1);
  return mixture;
}

}  // namespace crowdspin::maxent
