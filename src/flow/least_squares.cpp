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

void LeastSquares::extend(std::vector<Signal> columns) {
  if (columns.empty()) return;
  const Columns added = columns_of(columns);
  const std::size_t length = columns.front().size();
  const Matrix<double> across = inner_products(added, columns_, length);
  const Matrix<double> among = inner_products(added, length);
  Matrix<double> all(size() + added.size(), size() + added.size());
  view(all).topLeftCorner(size(), size()) = view(products_);
  view(all).bottomLeftCorner(added.size(), size()) = view(across);
  view(all).topRightCorner(size(), added.size()) = view(across).transpose();
  view(all).bottomRightCorner(added.size(), added.size()) = view(among);
  products_ = std::move(all);
  for (Signal& column : columns) {
    columns_.push_back(storage_.emplace_back(std::make_shared<Signal>(std::move(column)))->data());
  }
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
  for (const std::size_t k : kept) {
    part.storage_.push_back(storage_[k]);
    part.columns_.push_back(columns_[k]);
  }
  part.products_ = Matrix<double>(kept.size(), kept.size());
  view(part.products_) = view(products_)(kept, kept);
  part.factorize();
  return part;
}

LeastSquares LeastSquares::on_rows(const Signal& used) const {
  std::vector<Signal> columns;
  columns.reserve(size());
  for (const auto& column : storage_) columns.push_back(product(*column, used));
  return LeastSquares(std::move(columns));
}

LeastSquares::Explained LeastSquares::explain(std::span<const Signal> signals) const {
  Explained explained{inner_products(columns_of(signals), columns_, storage_.front()->size()), {}};
  const auto factor = view(factor_);
  for (std::size_t k = 0; k < signals.size(); ++k) {
    Eigen::Map<Eigen::VectorXd> row(explained.weights.row(k).data(), Eigen::Index(size()));
    factor.triangularView<Eigen::Lower>().solveInPlace(row);
    explained.squares.push_back(row.squaredNorm());
    factor.transpose().triangularView<Eigen::Upper>().solveInPlace(row);
  }
  return explained;
}

Matrix<double> LeastSquares::project_out(std::span<Signal> signals) const {
  Matrix<double> weights = explain(signals).weights;
  subtract_sums(columns_, weights.flat(), signals);
  return weights;
}

Signal LeastSquares::residual(Signal signal) const {
  project_out({&signal, 1});
  return signal;
}

std::vector<Signal> LeastSquares::basis() const {
  std::vector<Signal> basis;
  for (std::size_t k = 0; k < size(); ++k) {
    Signal next = *storage_[k];
    subtract_sums(columns_of(basis), factor_.row(k), {&next, 1});
    for (float& x : next) x /= factor_(k, k);
    basis.push_back(std::move(next));
  }
  return basis;
}

}  // namespace crowdspin::flow
