#pragma once

#include <optional>

#include "crowdspin/flow/fit.hpp"
#include "flow/least_squares.hpp"

namespace crowdspin::flow {

/// A target as a weighted sum of functions of its conditions.
///
/// Each condition enters by its value. Where the residuals call for it, and the method is not
/// linear, it also enters by curves, and by products with another condition.
class Regression {
 public:
  /// What of the residual is looked at: its value, and the first three polynomials of its rank,
  /// which stand for its place, its size and its skew. A linear method has only the first.
  enum Response : std::uint8_t { residual, place, size, skew };

  Regression(const Record& record, std::size_t target, std::vector<Variable> conditions);
  /// On the same samples, with the same weights.
  [[nodiscard]] Regression without(std::span<const Variable> dropped) const;

  /// The same with further conditions, whose gaps count as their means.
  [[nodiscard]] Regression with(std::span<const Variable> added) const;
  /// With a source's recent means as further terms, which `without` never drops.
  [[nodiscard]] Regression with_level_of(std::size_t source) const;

  [[nodiscard]] const Record& record() const { return *record_; }
  [[nodiscard]] const std::vector<Variable>& conditions() const { return conditions_; }
  [[nodiscard]] const LeastSquares& space() const { return space_; }
  /// Of the rows, and 0 where a term is missing.
  [[nodiscard]] const Signal& weights() const { return weights_; }
  [[nodiscard]] const Signal& used() const { return used_; }
  [[nodiscard]] double rows() const { return rows_; }
  [[nodiscard]] int room() const;
  /// By `Response`. The conditions explain none of them.
  [[nodiscard]] const std::vector<Signal>& responses() const;
  [[nodiscard]] const Signal& scaled_residual() const { return responses_.front(); }
  [[nodiscard]] Signal residual_ranks() const;

  /// A variable in one of its shapes. It is zero if the channel lacks that shape.
  [[nodiscard]] Signal shaped(Variable variable, std::size_t shape) const;

 private:
  struct Factor {
    Variable variable;
    std::size_t shape;
    bool operator==(const Factor&) const = default;
  };
  /// A column: one factor, or the product of two.
  struct Term {
    Factor first;
    std::optional<Factor> second = {};
    bool operator==(const Term&) const = default;
  };

  [[nodiscard]] Signal weighted(const Term& term) const;
  [[nodiscard]] std::vector<Term> linear_terms() const;
  [[nodiscard]] std::vector<Term> curves_of(Variable variable) const;
  [[nodiscard]] std::vector<Term> nonlinear_terms() const;
  [[nodiscard]] std::vector<Term> needed_among(std::vector<Term> offered, std::size_t most) const;
  void add(const std::vector<Term>& terms);
  void take_residual();
  void reweigh();

  const Record* record_;
  std::size_t target_;
  std::vector<Variable> conditions_;
  std::vector<Term> terms_;
  Signal used_;
  double rows_ = 0;
  Signal weights_;
  LeastSquares space_;  ///< The constant with and without the weights, and then the terms.
  mutable std::vector<Signal> responses_;  ///< Those of the ranks are made when they are asked for.
};

/// What `full` explains beyond `part`, in bits at each sample, as if the residuals were normal. The
/// residual's value or place counts, whichever gains more, and so do its size and its skew.
Signal bits_gained(const Regression& part, const LeastSquares& full);

}  // namespace crowdspin::flow
