#pragma once

#include <array>
#include <optional>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/maxent/survey.hpp"

namespace crowdspin::maxent {

/// (S_independent - S_pairwise) / (S_independent - S_data), where S_pairwise is the model's cross
/// entropy on the data: without a ridge, its own entropy. NaN beyond max_exact_spins, and for
/// data whose correlations are too weak to make up for the ridge.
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

/// Of the observed frequencies.
Zipf zipf_of(const Patterns& patterns);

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

/// A check that can be paused. The model and the patterns must outlive it.
class Checker {
 public:
  Checker(const Model& model, const Patterns& patterns, const RandomKey& key);

  /// Does a slice of the work. False once all is done.
  bool advance();
  [[nodiscard]] const Checks& result() const { return checks_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(checks_, slices_, log_partition_, likely_);
    if (survey_) archive(*survey_);
  }

 private:
  void predict_triplets();
  bool enumerate_states(std::size_t slice);
  bool sample_states();

  const Model& model_;
  const Patterns& patterns_;
  Checks checks_;
  std::size_t slices_ = 0;
  double log_partition_ = 0;
  std::vector<double> likely_;  ///< The probabilities that a Zipf plot shows.
  std::optional<Survey> survey_;
};

/// A whole check without pauses.
Checks check_model(const Model& model, const Patterns& patterns, const RandomKey& key);

}  // namespace crowdspin::maxent
