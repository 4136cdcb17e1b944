#pragma once

#include <memory>

#include "flow/products.hpp"

namespace crowdspin::flow {

/// The space that some signals span. They need not be independent. Copies share them.
class LeastSquares {
 public:
  LeastSquares() = default;
  explicit LeastSquares(std::vector<Signal> columns);

  [[nodiscard]] std::size_t size() const { return columns_.size(); }
  /// The space of some of the columns.
  [[nodiscard]] LeastSquares subset(const std::vector<std::size_t>& kept) const;

  /// The space of the columns, with zeros wherever `used` is 0.
  [[nodiscard]] LeastSquares on_rows(const Signal& used) const;

  /// Leaves of each signal what the columns do not explain. Returns the weights, [signal, column].
  Matrix<double> project_out(std::span<Signal> signals) const;
  [[nodiscard]] Signal residual(Signal signal) const;
  /// Orthonormal signals with the same span.
  [[nodiscard]] std::vector<Signal> basis() const;

 private:
  void factorize();

  std::shared_ptr<const std::vector<Signal>> storage_;
  Columns columns_;
  Matrix<double> products_;
  Matrix<double> factor_;  ///< Cholesky's, in the lower triangle.
};

}  // namespace crowdspin::flow
