#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "crowdspin/core/matrix.hpp"
#include "crowdspin/maxent/spins.hpp"

namespace crowdspin::maxent {

/// The most spins whose states are all enumerated.
inline constexpr std::size_t max_exact_spins = 28;
inline constexpr std::size_t max_spins = 1000;

/// Parameters and moments share one order: the N spins, then the pairs 01, 02, 12, 03, 13, 23, ...
/// In a K-pairwise model, the numbers of up spins from 0 to N follow these.
constexpr std::size_t parameter_count(std::size_t spins) { return spins * (spins + 1) / 2; }
constexpr std::size_t pair_index(std::size_t spins, std::size_t i, std::size_t j) {
  return spins + std::max(i, j) * (std::max(i, j) - 1) / 2 + std::min(i, j);
}

/// The pairs of such a list as a symmetric matrix with zeros on its diagonal.
Matrix<double> pair_matrix(std::size_t spins, std::span<const double> packed);

/// P(s) ~ exp(-E / T) with E = -sum_i h_i s_i - sum_{i<j} J_ij s_i s_j, for spins of +1 and -1.
/// A K-pairwise model (Tkacik et al. 2014) adds -V_K to E, where K spins are up.
struct Model {
  std::size_t spins = 0;
  std::vector<double> parameters;

  [[nodiscard]] std::span<const double> fields() const { return {parameters.data(), spins}; }
  /// V, or nothing if the model is pairwise.
  [[nodiscard]] std::span<const double> potential() const {
    return std::span(parameters).subspan(parameter_count(spins));
  }
  [[nodiscard]] bool has_potential() const { return !potential().empty(); }
  [[nodiscard]] double coupling(std::size_t i, std::size_t j) const {
    return parameters[pair_index(spins, i, j)];
  }
  [[nodiscard]] Matrix<double> couplings() const { return pair_matrix(spins, parameters); }
  [[nodiscard]] double energy(State state) const;
  /// NaN for a single spin.
  [[nodiscard]] double negative_coupling_share() const;
  /// The parameters of the same distribution for variables of 0 and 1.
  [[nodiscard]] std::vector<double> zero_one_parameters() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(spins, parameters);
  }
};

/// The means of s_i and of s_i s_j, and for a potential the share of each number of up spins.
std::vector<double> moments_of(const Patterns& patterns, bool for_potential = false);

std::vector<double> pattern_energies(const Model& model, const Patterns& patterns);
/// NaN for samples that are left out.
std::vector<double> sample_energies(const Model& model, const Spins& spins);

}  // namespace crowdspin::maxent
