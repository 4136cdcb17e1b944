#include "flow/least_squares.hpp"

#include <Eigen/Cholesky>

namespace crowdspin::flow {
namespace {

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<RowMajor> view(Matrix<double>& matrix) {
  return {matrix.flat().data(), Eigen::Index(matrix.rows()), Eigen::Index(matrix.columns())};
}

Eigen::Map<const RowMajor> view(const Matrix<double>& matrix) {
  return {matrix.flat().data(), Eigen::Index(matrix.rows()), Eigen::Index(matrix.columns())};
}

}  // namespace

LeastSquares::LeastSquares(std::vector<Signal> columns)
    : storage_(std::make_shared<std::vector<Signal>>(std::move(columns))),
      columns_(columns_of(*storage_)),
      products_(inner_products(columns_, storage_->front().size())) {
  factorize();
}

void LeastSquares::factorize() {
  // A ridge at the size of rounding makes harmless a column that is empty or repeats others.
  RowMajor ridged = view(products_);
  ridged.diagonal() = ridged.diagonal().array() * (1 + 1e-10) + 1e-20;
  factor_ = Matrix<double>(size(), size());
  view(factor_) = ridged.llt().matrixL();
}

LeastSquares LeastSquares::subset(const std::vector<std::size_t>& kept) const {
  LeastSquares part;
  part.storage_ = storage_;
  for (const std::size_t k : kept) part.columns_.push_back(columns_[k]);
  part.products_ = Matrix<double>(kept.size(), kept.size());
  view(part.products_) = view(products_)(kept, kept);
  part.factorize();
  return part;
}

LeastSquares LeastSquares::on_rows(const Signal& used) const {
  std::vector<Signal> columns;
  columns.reserve(size());
  for (const float* column : columns_) columns.push_back(product({column, column + used.size()}, used));
  return LeastSquares(std::move(columns));
}

Matrix<double> LeastSquares::project_out(std::span<Signal> signals) const {
  Matrix<double> weights = inner_products(columns_of(signals), columns_, storage_->front().size());
  const auto factor = view(factor_);
  for (std::size_t k = 0; k < signals.size(); ++k) {
    Eigen::Map<Eigen::VectorXd> row(weights.row(k).data(), Eigen::Index(size()));
    factor.triangularView<Eigen::Lower>().solveInPlace(row);
    factor.transpose().triangularView<Eigen::Upper>().solveInPlace(row);
    subtract_sum(columns_, weights.row(k), signals[k]);
  }
  return weights;
}

Signal LeastSquares::residual(Signal signal) const {
  project_out({&signal, 1});
  return signal;
}

std::vector<Signal> LeastSquares::basis() const {
  std::vector<Signal> basis;
  for (std::size_t k = 0; k < size(); ++k) {
    Signal next(columns_[k], columns_[k] + storage_->front().size());
    subtract_sum(columns_of(basis), factor_.row(k), next);
    for (float& x : next) x /= factor_(k, k);
    basis.push_back(std::move(next));
  }
  return basis;
}

}  // namespace crowdspin::flow
