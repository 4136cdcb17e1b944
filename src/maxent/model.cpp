#include "crowdspin/maxent/model.hpp"

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/series.hpp"
#include "maxent/pattern_sums.hpp"

namespace crowdspin::maxent {

Matrix<double> pair_matrix(std::size_t spins, std::span<const double> packed) {
  Matrix<double> matrix(spins, spins);
  for (std::size_t i = 0; i < spins; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      matrix(i, j) = matrix(j, i) = packed[pair_index(spins, i, j)];
    }
  }
  return matrix;
}

double Model::energy(State state) const {
  double energy = has_potential() ? -potential()[count_up(state)] : 0;
  for (std::size_t i = 0; i < spins; ++i) {
    double field = parameters[i];
    for (std::size_t j = 0; j < i; ++j) field += coupling(i, j) * spin_value(state, j);
    energy -= field * spin_value(state, i);
  }
  return energy;
}

double Model::negative_coupling_share() const {
  const auto pairs = std::span(parameters).first(parameter_count(spins)).subspan(spins);
  const auto negative = std::ranges::count_if(pairs, [](double value) { return value < 0; });
  return pairs.empty() ? missing
                       : static_cast<double>(negative) / static_cast<double>(pairs.size());
}

// With s = 2 x - 1, the fields become 2 h_i - 2 sum_j J_ij and the couplings 4 J_ij.
std::vector<double> Model::zero_one_parameters() const {
  std::vector<double> result(parameters.size());
  for (std::size_t i = 0; i < spins; ++i) {
    result[i] += 2 * parameters[i];
    for (std::size_t j = 0; j < i; ++j) {
      result[pair_index(spins, i, j)] = 4 * coupling(i, j);
      result[i] -= 2 * coupling(i, j);
      result[j] -= 2 * coupling(i, j);
    }
  }
  return result;
}

std::vector<double> moments_of(const Patterns& patterns, bool for_potential) {
  const std::size_t width = padded_row(patterns.spins());
  const auto weighted = [&](std::size_t index, const double* signs, double* row) {
    const double count = patterns.counts()[index];
    for (std::size_t i = 0; i < width; ++i) row[i] = count * signs[i];
    return PatternValue{};
  };
  std::vector<double> moments = sum_over_patterns(patterns, 0.5, weighted).sums;
  if (for_potential) append(moments, patterns.up_counts());
  if (patterns.samples() == 0) return moments;
  for (double& moment : moments) moment /= patterns.samples();
  return moments;
}

std::vector<double> pattern_energies(const Model& model, const Patterns& patterns) {
  const LocalFields local(model);
  std::vector<double> fields(local.width());
  std::vector<double> signs(local.width());
  std::vector<double> energies(patterns.size());
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    local.compute(patterns.state(index), fields.data());
    expand_signs(patterns.state(index), model.spins, signs.data());
    energies[index] =
        local.energy(signs.data(), fields.data()) - local.potential(patterns.state(index));
  }
  return energies;
}

std::vector<double> sample_energies(const Model& model, const Spins& spins) {
  return spins.by_sample(pattern_energies(model, spins.patterns()), missing);
}

}  // namespace crowdspin::maxent
