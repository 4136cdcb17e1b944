#pragma once

#include <functional>
#include <span>
#include <vector>

#include "crowdspin/maxent/model.hpp"

// Sums over observed patterns. Rows have one entry for each spin, and are padded with zeros to
// whole vectors. The work for a pattern grows with its up spins only.

namespace crowdspin::maxent {

constexpr std::size_t padded_row(std::size_t spins) { return (spins + 7) / 8 * 8; }

/// out = start + the rows of `table` that the set bits of `chosen` name. `out` may be `start`.
void sum_rows(const double* start, const double* table, std::size_t width, State chosen,
              double* out);

/// Returns sum_i log(1 + exp(-2 s_i f_i)), and leaves `weight` times its derivatives in `fields`.
double logistic_loss(const double* signs, double* fields, std::size_t width, double weight);

/// The field on each spin, f_i = h_i + sum_j J_ij s_j.
class LocalFields {
 public:
  explicit LocalFields(const Model& model);

  [[nodiscard]] std::size_t width() const { return all_down_.size(); }
  void compute(State state, double* fields) const {
    sum_rows(all_down_.data(), doubled_.flat().data(), width(), state, fields);
  }
  /// Updates the fields after `spin` has taken the value `sign`.
  void flipped(std::size_t spin, double sign, double* fields) const;
  /// From the fields that `compute` gave for this state.
  [[nodiscard]] double energy(State state, const double* fields) const;

 private:
  Matrix<double> doubled_;  ///< 2 J
  std::vector<double> all_down_;
  double all_down_energy_ = 0;
};

/// Given a pattern's index and its spins as +1 and -1, fills a row r and returns a value.
using PatternTerm = std::function<double(std::size_t index, const double* signs, double* row)>;

struct PatternSums {
  double value = 0;
  /// In the order of the parameters: the sums of r_i, and of `pair_factor` (r_i s_j + r_j s_i).
  std::vector<double> sums;
};

PatternSums sum_over_patterns(const Patterns& patterns, double pair_factor,
                              const PatternTerm& term);

}  // namespace crowdspin::maxent
