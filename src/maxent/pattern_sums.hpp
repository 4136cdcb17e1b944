#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "crowdspin/maxent/model.hpp"

// Sums over observed patterns. Rows have one entry for each spin, and are padded with zeros to
// whole vectors. The work for a pattern grows with its up spins only.

namespace crowdspin::maxent {

constexpr std::size_t padded_row(std::size_t spins) { return (spins + 7) / 8 * 8; }

/// Rows of zeros at first, each starting on a cache line.
class Rows {
 public:
  Rows() = default;
  Rows(std::size_t rows, std::size_t spins)
      : width_(padded_row(spins)), lines_(rows * width_ / 8) {}

  [[nodiscard]] std::size_t width() const { return width_; }
  double* row(std::size_t index) { return lines_.front().data() + index * width_; }
  [[nodiscard]] const double* row(std::size_t index) const {
    return lines_.front().data() + index * width_;
  }

 private:
  struct alignas(64) Line : std::array<double, 8> {};

  std::size_t width_ = 0;
  std::vector<Line> lines_;
};

/// Writes a row of +1 and -1.
void expand_signs(State state, std::size_t spins, double* signs);

/// out = start + the rows of `table` that the set bits of `chosen` name. `out` may be `start`.
void sum_rows(const double* start, const Rows& table, State chosen, double* out);

/// Returns sum_i log(1 + exp(-2 s_i f_i)), and leaves `weight` times its derivatives in `fields`.
double logistic_loss(const double* signs, double* fields, std::size_t width, double weight);

/// Returns sum_i stiffness_i f_i^2 / 2, and leaves its derivatives in `fields`.
double spring_loss(const float* stiffness, double* fields, std::size_t width);

/// Returns sum_i s_i row_i, and then adds `up` to the row where s_i is 1 and `down` where it is -1.
double shift_by_sign(const double* signs, double up, double down, double* row, std::size_t width);

/// The field on each spin, f_i = h_i + sum_j J_ij s_j. A potential is kept apart.
class LocalFields {
 public:
  explicit LocalFields(const Model& model);

  [[nodiscard]] std::size_t width() const { return all_down_.size(); }
  void compute(State state, double* fields) const {
    sum_rows(all_down_.data(), doubled_, state, fields);
  }
  [[nodiscard]] double potential(State state) const {
    return potential_.empty() ? 0 : potential_[count_up(state)];
  }
  /// What the potential adds to the energy if a down spin flips, and if an up spin does.
  [[nodiscard]] std::array<double, 2> potential_rises(State state) const;
  /// Adds half of what the potential gains if the spin is up instead of down.
  void add_potential(State state, const double* signs, double* fields) const;
  /// tanh f_i, the mean of each spin while the others are held.
  void conditional_means(State state, const double* signs, double* means) const;
  /// Updates the fields after `spin` has taken the value `sign`.
  void flipped(std::size_t spin, double sign, double* fields) const;
  /// From a state's row of signs, and the fields that `compute` gave for it.
  [[nodiscard]] double energy(const double* signs, const double* fields) const;

 private:
  Rows doubled_;  ///< 2 J
  std::vector<double> all_down_;
  std::vector<double> own_;  ///< h
  std::vector<double> potential_;
};

struct PatternValue {
  double value = 0;
  double pull = 0;  ///< Times this, the pattern's own moments are added to the sums.
};

/// Given a pattern's index and its spins as +1 and -1, fills a row r.
using PatternTerm =
    std::function<PatternValue(std::size_t index, const double* signs, double* row)>;

struct PatternSums {
  PatternValue total;
  /// In the order of the parameters: the sums of r_i, and of `pair_factor` (r_i s_j + r_j s_i).
  /// With a factor of 1, that turns derivatives by the fields into those by the parameters.
  std::vector<double> sums;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(total, sums);
  }
};

PatternSums sum_over_patterns(const Patterns& patterns, double pair_factor, const PatternTerm& term,
                              bool for_potential = false);

}  // namespace crowdspin::maxent
