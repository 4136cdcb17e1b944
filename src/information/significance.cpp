#include "crowdspin/information/significance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace crowdspin::information {
namespace {

// An entropy is at most 8 bits, so max_surrogates of them fit in 63 bits.
constexpr double steps_per_bit = 0x1p36;

double root_of(double entropy) { return entropy > 0 ? std::sqrt(entropy) : -INFINITY; }

}  // namespace

void NullSums::add(std::span<std::int64_t> sums, std::span<const double> surrogate,
                   std::span<const double> observed) {
  for (std::size_t test = 0; test < surrogate.size(); ++test) {
    const double entropy = surrogate[test];
    sums[per_test * test] += std::llrint(steps_per_bit * entropy);
    sums[per_test * test + 1] += std::llrint(steps_per_bit * std::sqrt(std::max(entropy, 0.0)));
    // A tie that rounding has broken still counts.
    sums[per_test * test + 2] += static_cast<int>(entropy >= observed[test] - 1e-13);
  }
}

double NullSums::mean(std::size_t test) const {
  return static_cast<double>(sums_[per_test * test]) / steps_per_bit / surrogates_;
}

double NullSums::mean_root(std::size_t test) const {
  return static_cast<double>(sums_[per_test * test + 1]) / steps_per_bit / surrogates_;
}

double NullSums::p_value(std::size_t test) const {
  return static_cast<double>(1 + sums_[per_test * test + 2]) / (1 + surrogates_);
}

NullScale::NullScale(const NullSums& pilot, std::size_t samples) {
  // For independent samples, 2 ln 2 n TE is chi-squared, and its root deviates by 0.6 to 0.71.
  // That floor keeps a test whose pilot happened to be flat from ruling the largest score.
  const double floor = 0.6 / std::sqrt(2 * std::numbers::ln2 * static_cast<double>(samples));
  for (std::size_t test = 0; test < pilot.tests(); ++test) {
    const double centre = pilot.mean_root(test);
    scale_.centre.push_back(centre);
    scale_.spread.push_back(std::sqrt(std::max(pilot.mean(test) - centre * centre, floor * floor)));
  }
}

double NullScale::score(std::size_t test, double entropy) const {
  return scale_.score(test, of_roots_ ? root_of(entropy) : entropy);
}

double NullScale::largest_score(std::span<const double> entropies, std::size_t first) const {
  double largest = -INFINITY;
  for (std::size_t k = 0; k < entropies.size(); ++k) {
    largest = std::max(largest, score(first + k, entropies[k]));
  }
  return largest;
}

double NullScale::entropy_at(std::size_t test, double standard_score) const {
  const double value = scale_.value_at(test, standard_score);
  return of_roots_ ? std::pow(std::max(value, 0.0), 2) : value;
}

}  // namespace crowdspin::information
