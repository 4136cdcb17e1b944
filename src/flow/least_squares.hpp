#pragma once

#include <memory>

#include "flow/products.hpp"

namespace crowdspin::flow {

/// The space that some signals span. They need not be independent. Copies share them.
class LeastSquares {
 public:
  LeastSquares() = default;
  explicit LeastSquares(std::vector<Signal> columns) { extend(std::move(columns)); }

  [[nodiscard]] std::size_t size() const { return columns_.size(); }
  void extend(std::vector<Signal> columns);
  /// The space of some of the columns.
  [[nodiscard]] LeastSquares subset(const std::vector<std::size_t>& kept) const;
  /// The space of the columns, with zeros wherever `used` is 0.
  [[nodiscard]] LeastSquares on_rows(const Signal& used) const;

  struct Explained {
    Matrix<double> weights;       ///< [signal, column]
    std::vector<double> squares;  ///< For each signal, the sum of the squares of its fit.
  };
  [[nodiscard]] Explained explain(std::span<const Signal> signals) const;
  /// Takes the columns with these weights from a signal.
  void subtract(std::span<const double> weights, Signal& signal) const {
    subtract_sums(columns_, weights, {&signal, 1});
  }
  /// Leaves of each signal what the columns do not explain. Returns the weights.
  Matrix<double> project_out(std::span<Signal> signals) const;
  [[nodiscard]] Signal residual(Signal signal) const;
  /// Orthonormal signals with the same span.
  [[nodiscard]] std::vector<Signal> basis() const;

 private:
  void factorize();

  std::vector<std::shared_ptr<const Signal>> storage_;
  Columns columns_;
  Matrix<double> products_;
  Matrix<double> factor_;  ///< Cholesky's, in the lower triangle.
};

}  // namespace crowdspin::flow
