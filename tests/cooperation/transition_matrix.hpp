#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "crowdspin/cooperation/model.hpp"
#include "crowdspin/core/matrix.hpp"
#include "crowdspin/network/network.hpp"

namespace crowdspin::cooperation {

/// The model written straight from its definition, on all 2^n states. Bit i is node i.
struct PlainModel {
  Matrix<double> ties;  ///< A_ij.
  std::vector<network::Node> defectors = {};
  Traits traits = {};
  Model model = {};

  struct Expected {
    double cooperation = 0;
    double acceptance = 0;
    double energy = 0;
    std::vector<double> by_node = {};
  };

  [[nodiscard]] std::size_t size() const { return ties.rows(); }

  [[nodiscard]] network::Network network(bool directed) const {
    network::TieList list{size(), {}, {}, {}, directed};
    for (network::Node i = 0; i < size(); ++i) {
      for (network::Node j = 0; j < size(); ++j) {
        list.ties.push_back({i, j});
        list.weights.push_back(ties(i, j));
      }
    }
    return network::Network(std::move(list));
  }

  [[nodiscard]] double strength(std::size_t i) const {
    double sum = 0;
    for (const double tie : ties.row(i)) sum += tie;
    return sum;
  }
  [[nodiscard]] double w(std::size_t i, std::size_t j) const {
    return ties(i, j) > 0 ? ties(i, j) / strength(i) : 0;
  }
  [[nodiscard]] double norm(std::size_t i) const {
    return traits.norm.empty() ? 0 : traits.norm[i];
  }
  [[nodiscard]] bool defects(std::size_t i) const {
    return std::ranges::find(defectors, i) != defectors.end();
  }

  [[nodiscard]] double spin(std::size_t state, std::size_t i) const {
    const bool own_bias = !traits.bias.empty() && !defects(i);
    return (own_bias ? traits.bias[i] : model.values.bias()) +
           ((state >> i & 1) != 0 ? 1 : -1) * model.values.offset();
  }

  [[nodiscard]] double hamiltonian(std::size_t state) const {
    double sum = 0;
    for (std::size_t i = 0; i < size(); ++i) {
      sum -= norm(i) * spin(state, i);
      for (std::size_t j = 0; j < size(); ++j) sum -= w(i, j) * spin(state, i) * spin(state, j);
    }
    return sum;
  }

  [[nodiscard]] double energy_change(std::size_t state, std::size_t i) const {
    const std::size_t flipped = state ^ (std::size_t{1} << i);
    if (model.scale == EnergyScale::total) return hamiltonian(flipped) - hamiltonian(state);
    double field = norm(i);
    for (std::size_t j = 0; j < size(); ++j) field += w(i, j) * spin(state, j);
    return -(spin(flipped, i) - spin(state, i)) * field;
  }

  /// [state, node]: the chance that a step flips the node.
  [[nodiscard]] Matrix<double> flip_chances(double temperature) const {
    std::vector<std::size_t> free;
    for (std::size_t i = 0; i < size(); ++i) {
      if (!defects(i) && (strength(i) > 0 || norm(i) != 0)) free.push_back(i);
    }
    Matrix<double> chances(std::size_t{1} << size(), size());
    for (std::size_t state = 0; state < chances.rows(); ++state) {
      for (const std::size_t i : free) {
        const double heat = temperature * (traits.turmoil.empty() ? 1 : traits.turmoil[i]);
        chances(state, i) = std::min(1.0, std::exp(-energy_change(state, i) / heat)) /
                            static_cast<double>(free.size());
      }
    }
    return chances;
  }

  /// Means over the second half of a run.
  [[nodiscard]] Expected expected(double temperature, std::size_t steps) const {
    const Matrix<double> flips = flip_chances(temperature);
    const auto measured = std::ceil(static_cast<double>(steps) / 2);
    const auto nodes = static_cast<double>(size());
    std::vector<double> chance(flips.rows());
    std::vector<double> visits(flips.rows());
    chance[0] = 1;
    Expected result{.by_node = std::vector<double>(size())};
    for (std::size_t step = 0; step < steps; ++step) {
      const double weight = step >= steps / 2 ? 1 / measured : 0;
      const std::vector<double> before = chance;
      for (std::size_t state = 0; state < chance.size(); ++state) {
        for (std::size_t i = 0; i < size(); ++i) {
          const double flow = before[state] * flips(state, i);
          chance[state] -= flow;
          chance[state ^ (std::size_t{1} << i)] += flow;
          result.acceptance += weight * flow;
        }
      }
      for (std::size_t state = 0; state < chance.size(); ++state) {
        visits[state] += weight * chance[state];
      }
    }
    for (std::size_t state = 0; state < visits.size(); ++state) {
      result.energy += visits[state] * hamiltonian(state) / nodes;
      result.cooperation += visits[state] * std::popcount(state) / nodes;
      for (std::size_t i = 0; i < size(); ++i) {
        result.by_node[i] += visits[state] * static_cast<double>(state >> i & 1);
      }
    }
    return result;
  }
};

inline Matrix<double> complete_ties(std::size_t size) {
  Matrix<double> ties(size, size, 1);
  for (std::size_t i = 0; i < size; ++i) ties(i, i) = 0;
  return ties;
}

}  // namespace crowdspin::cooperation
