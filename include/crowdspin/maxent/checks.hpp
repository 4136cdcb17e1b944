#pragma once

#include <array>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/maxent/model.hpp"

namespace crowdspin::maxent {

/// (S_independent - S_pairwise) / (S_independent - S_data), where S_pairwise is the model's cross
/// entropy on the data: without a ridge, its own entropy. NaN beyond max_exact_spins, and for
/// data without correlations.
double multi_information_ratio(const Model& model, const Patterns& patterns);

/// States by falling probability, at ranks that are evenly spaced on a logarithmic axis.
struct Zipf {
  std::vector<double> rank;
  std::vector<double> probability;
  /// Of log probability against log rank, over the states that are expected at least twice in the
  /// data. Zipf's law is -1. NaN with fewer than three such states.
  double slope = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rank, probability, slope);
  }
};

/// What the fit does not constrain, in the data or in the model.
struct Predictions {
  Zipf zipf;
  std::vector<double> up_count;  ///< The probability of 0, 1, ... N spins up.
  std::vector<double> triplets;  ///< The mean of (s_i - m_i)(s_j - m_j)(s_k - m_k).

  template <class Archive>
  void serialize(Archive& archive) {
    archive(zipf, up_count, triplets);
  }
};

using Triplet = std::array<std::size_t, 3>;

struct Checks {
  std::vector<Triplet> triplets;  ///< All of them, or 2,000 at random.
  Predictions data;
  Predictions model;  ///< Exact up to max_exact_spins, and sampled beyond.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(triplets, data, model);
  }
};

Checks check_model(const Model& model, const Patterns& patterns, const RandomKey& key);

}  // namespace crowdspin::maxent
