#pragma once

#include <cmath>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/maxent/model.hpp"

// Plain versions of the kernels, and data to try them on.

namespace crowdspin::maxent::plain {

inline Model random_model(std::size_t spins, std::uint64_t seed, double strength = 0.7) {
  Random random{RandomKey(seed)};
  const auto n = static_cast<double>(spins);
  Model model{spins, std::vector<double>(parameter_count(spins))};
  for (std::size_t k = 0; k < model.parameters.size(); ++k) {
    model.parameters[k] = k < spins ? -0.2 + 0.3 * random.normal()
                                    : 0.5 / n + strength / std::sqrt(n) * random.normal();
  }
  return model;
}

inline std::vector<double> energies(const Model& model) {
  std::vector<double> result(std::size_t{1} << model.spins);
  for (std::uint64_t state = 0; state < result.size(); ++state) {
    result[state] = model.energy(State(&state, 1));
  }
  return result;
}

inline std::vector<double> probabilities(std::vector<double> energy, double temperature = 1) {
  const double ground = std::ranges::min(energy);
  double sum = 0;
  for (double& value : energy) sum += value = std::exp((ground - value) / temperature);
  for (double& value : energy) value /= sum;
  return energy;
}

/// Every state, counted by its probability.
inline Patterns distribution(const Model& model) {
  const std::vector<double> p = probabilities(energies(model));
  Patterns patterns(model.spins);
  for (std::uint64_t state = 0; state < p.size(); ++state) patterns.add(State(&state, 1), p[state]);
  return patterns;
}

inline std::vector<double> moments(const Patterns& patterns) {
  const std::size_t n = patterns.spins();
  std::vector<double> result(parameter_count(n));
  for (std::size_t p = 0; p < patterns.size(); ++p) {
    const State state = patterns.state(p);
    for (std::size_t i = 0; i < n; ++i) {
      const double weighted = spin_value(state, i) * patterns.counts()[p] / patterns.samples();
      result[i] += weighted;
      for (std::size_t j = 0; j < i; ++j) {
        result[pair_index(n, i, j)] += weighted * spin_value(state, j);
      }
    }
  }
  return result;
}

inline double heat_capacity(const std::vector<double>& energy, double temperature) {
  const std::vector<double> p = probabilities(energy, temperature);
  double mean = 0;
  double variance = 0;
  for (std::size_t s = 0; s < p.size(); ++s) mean += p[s] * energy[s];
  for (std::size_t s = 0; s < p.size(); ++s) variance += p[s] * std::pow(energy[s] - mean, 2);
  return variance / (temperature * temperature);
}

/// One heat-bath chain, recorded every `sweeps` sweeps.
inline Spins sample(const Model& model, std::size_t samples, std::size_t sweeps,
                    std::uint64_t seed) {
  Random random{RandomKey(seed).child("sample")};
  const Matrix<double> couplings = model.couplings();
  std::vector<double> fields(model.fields().begin(), model.fields().end());
  std::vector<double> signs(model.spins);
  Matrix<std::int8_t> values(model.spins, samples);
  for (std::size_t t = 0; t < samples; ++t) {
    for (std::size_t step = 0; step < (t == 0 ? 100 : sweeps) * model.spins; ++step) {
      const std::size_t i = step % model.spins;
      const double sign = random.uniform() * (1 + std::exp(-2 * fields[i])) < 1 ? 1 : -1;
      const double change = sign - signs[i];
      signs[i] = sign;
      values(i, t) = static_cast<std::int8_t>(sign);
      for (std::size_t j = 0; change != 0 && j < model.spins; ++j) {
        fields[j] += change * couplings(i, j);
      }
    }
  }
  return Spins(values);
}

/// Spins like those of links: pairs turn up together for a while, and in `bursts` episodes most
/// spins do. The fit is then ill-conditioned.
inline Spins linked(std::size_t spins, std::size_t samples, double link_rate, std::size_t bursts,
                    std::uint64_t seed) {
  Random random{RandomKey(seed)};
  Matrix<std::int8_t> values(spins, samples, -1);
  const auto raise = [&](std::size_t spin, std::size_t first, std::size_t length) {
    for (std::size_t t = first; t < std::min(samples, first + length); ++t) values(spin, t) = 1;
  };
  const double links = link_rate * static_cast<double>(samples * spins * (spins - 1)) / 2 / 40;
  for (std::size_t link = 0; link < static_cast<std::size_t>(links); ++link) {
    const std::size_t first = random.below(samples);
    const std::size_t length = 1 + random.below(80);
    for (const std::size_t spin : random.choose(2, spins)) raise(spin, first, length);
  }
  for (std::size_t burst = 0; burst < bursts; ++burst) {
    const std::size_t first = random.below(samples);
    for (const std::size_t spin : random.choose(spins - random.below(spins / 2), spins)) {
      raise(spin, first + random.below(40), 200);
    }
  }
  return Spins(values);
}

/// Uncoupled, rarely active spins under one slow drive, as cells under a stimulus are.
inline Spins driven(std::size_t spins, std::size_t samples, std::uint64_t seed, double rate = 0.025,
                    double strength = 0.35) {
  Random random{RandomKey(seed).child("driven")};
  std::vector<double> drive(samples, random.normal());
  for (std::size_t t = 1; t < samples; ++t) drive[t] = 0.8 * drive[t - 1] + 0.6 * random.normal();
  Matrix<std::int8_t> values(spins, samples);
  for (std::size_t i = 0; i < spins; ++i) {
    const double threshold =
        -normal_quantile(std::clamp(rate * std::exp(0.7 * random.normal()), 0.003, 0.4));
    const double share = strength * (0.5 + 0.8 * random.uniform());
    for (std::size_t t = 0; t < samples; ++t) {
      values(i, t) =
          share * drive[t] + std::sqrt(1 - share * share) * random.normal() > threshold ? 1 : -1;
    }
  }
  return Spins(values);
}

/// A random model that also favours some numbers of up spins.
inline Model random_k_pairwise(std::size_t spins, std::uint64_t seed) {
  Model model = random_model(spins, seed);
  Random random{RandomKey(seed).child("potential")};
  for (std::size_t up = 0; up <= spins; ++up) model.parameters.push_back(0.7 * random.normal());
  return model;
}

/// From rows such as "01", spin 0 first.
inline Patterns patterns_of(std::initializer_list<std::string_view> rows) {
  Patterns patterns(rows.begin()->size());
  for (const std::string_view row : rows) {
    std::uint64_t state = 0;
    for (std::size_t i = 0; i < row.size(); ++i) state |= std::uint64_t{row[i] == '1'} << i;
    patterns.add(State(&state, 1));
  }
  return patterns;
}

}  // namespace crowdspin::maxent::plain
