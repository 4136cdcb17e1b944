#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/maxent/model.hpp"

namespace crowdspin::maxent {

inline constexpr std::size_t max_order = 4;

/// The mean of every product of up to four spins: by the number of spins, then by their bit mask.
/// The first is 1, and the next ones are in the order of the parameters.
struct ExactMoments {
  double log_partition = 0;
  std::vector<double> values;
  /// With a potential, [up spins, place]: the part of each of the first values, up to the pairs',
  /// that comes from the states with that many spins up. So the first is their probability.
  Matrix<double> by_up_count = {};

  /// In the order of the parameters.
  [[nodiscard]] std::vector<double> of_parameters(std::size_t spins) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(log_partition, values, by_up_count);
  }
};

ExactMoments exact_moments(const Model& model);

/// The place in ExactMoments::values of the product of the spins in `mask`.
std::size_t moment_index(std::size_t spins, std::uint32_t mask);

/// For each parameter a, and each b up to a, the place of the product of their two terms.
std::span<const std::uint16_t> product_indices(std::size_t spins);

}  // namespace crowdspin::maxent
