#include "crowdspin/cooperation/clique.hpp"

#include <algorithm>
#include <cmath>

namespace crowdspin::cooperation {
namespace {

double as_real(std::size_t count) { return static_cast<double>(count); }

double acceptance(double gain, double temperature) {
  return gain >= 0 ? 1 : std::exp(gain / temperature);
}

}  // namespace

double Clique::burst_ceiling() const {
  return model.burst_ceiling(as_real(defectors) / as_real(size));
}

double Clique::energy(std::size_t cooperators) const {
  if (size < 2) return 0;
  const auto [c, d] = model.values;
  const double sum = as_real(cooperators) * c - as_real(size - cooperators) * d;
  const double squares = as_real(cooperators) * c * c + as_real(size - cooperators) * d * d;
  return (squares - sum * sum) / (as_real(size) * as_real(size - 1));
}

double Clique::gain(std::size_t cooperators) const {
  const auto [c, d] = model.values;
  const double sensed = as_real(cooperators) * c - as_real(size - 1 - cooperators) * d;
  return model.coupling() * (c + d) * sensed / as_real(size - 1);
}

double Clique::rise_chance(std::size_t cooperators, double temperature) const {
  if (cooperators >= members()) return 0;
  return as_real(members() - cooperators) / as_real(members()) *
         acceptance(gain(cooperators), temperature);
}

double Clique::fall_chance(std::size_t cooperators, double temperature) const {
  if (cooperators == 0) return 0;
  return as_real(cooperators) / as_real(members()) *
         acceptance(-gain(cooperators - 1), temperature);
}

double Clique::equilibrium_cooperators(double temperature) const {
  // Detailed balance, in logarithms. Extended precision keeps exact ties within 1e-9.
  std::vector<long double> log_weight(members() + 1);
  for (std::size_t k = 0; k < members(); ++k) {
    log_weight[k + 1] = log_weight[k] + gain(k) / temperature +
                        (std::log(as_real(members() - k)) - std::log(as_real(k + 1)));
  }
  const long double largest = std::ranges::max(log_weight);
  double total = 0;
  double moment = 0;
  for (std::size_t k = 0; k <= members(); ++k) {
    const double weight = std::exp(static_cast<double>(log_weight[k] - largest));
    total += weight;
    moment += weight * as_real(k);
  }
  return moment / total;
}

bool Clique::bursts() const {
  // Flipping all members mirrors the weights but for a factor exp(k * bias / T), so the mean lies
  // on the same side of one half at every T. One temperature below the ceiling decides.
  constexpr double tie = 1e-9;
  return members() > 0 &&
         equilibrium_cooperators(burst_ceiling() / 2) / as_real(members()) >= burst_share - tie;
}

double Clique::mean_steps_to(std::size_t goal, double temperature) const {
  double total = 0;
  double to_next = 0;
  for (std::size_t k = 0; k < goal && std::isfinite(total); ++k) {
    to_next = (1 + fall_chance(k, temperature) * to_next) / rise_chance(k, temperature);
    total += to_next;
  }
  return total;
}

std::size_t min_blocking_defectors(std::size_t size, const Model& model) {
  std::size_t low = 0;
  std::size_t blocking = size;
  while (low < blocking) {
    const std::size_t middle = (low + blocking) / 2;
    if (Clique{size, middle, model}.bursts()) {
      low = middle + 1;
    } else {
      blocking = middle;
    }
  }
  return blocking;
}

}  // namespace crowdspin::cooperation
