#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <type_traits>
#include <vector>

#include "crowdspin/core/matrix.hpp"

// From the rows that tasks return to the arrays that are tested and stored.

namespace crowdspin {

/// A member or a function of each item.
template <class Item, class Get>
auto each(const std::vector<Item>& items, const Get& get) {
  std::vector<std::decay_t<std::invoke_result_t<Get, const Item&>>> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(std::invoke(get, item));
  return values;
}

template <class T>
void append(std::vector<T>& values, const std::vector<T>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

/// The vectors that `each` gives, end to end.
template <class Item, class Get>
auto joined(const std::vector<Item>& items, const Get& get) {
  std::decay_t<std::invoke_result_t<Get, const Item&>> values;
  for (const Item& item : items) append(values, std::invoke(get, item));
  return values;
}

inline std::vector<double> pick(const std::vector<double>& values,
                                const std::vector<std::size_t>& indices) {
  return each(indices, [&](std::size_t index) { return values[index]; });
}

template <class T>
Matrix<T> pick_columns(const Matrix<T>& matrix, const std::vector<std::size_t>& columns) {
  Matrix<T> picked(matrix.rows(), columns.size());
  for (std::size_t r = 0; r < matrix.rows(); ++r) {
    for (std::size_t k = 0; k < columns.size(); ++k) picked(r, k) = matrix(r, columns[k]);
  }
  return picked;
}

/// Vectors of one length, or a member or function of each item that gives one, as a matrix.
template <class Item, class Get = std::identity>
Matrix<double> stack(const std::vector<Item>& items, const Get& get = {}) {
  Matrix<double> matrix(items.size(), items.empty() ? 0 : std::invoke(get, items.front()).size());
  for (std::size_t r = 0; r < items.size(); ++r) {
    std::ranges::copy(std::invoke(get, items[r]), matrix.row(r).begin());
  }
  return matrix;
}

}  // namespace crowdspin
