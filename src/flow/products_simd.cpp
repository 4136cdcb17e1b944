#include <algorithm>

#include "flow/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "flow/products_simd.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow that one.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crowdspin::flow::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, 4>;
using Singles = hn::Rebind<float, Doubles>;

HWY_INLINE hn::Vec<Doubles> load_wide(const float* values) {
  return hn::PromoteTo(Doubles(), hn::LoadU(Singles(), values));
}

/// A tile of the products, whose sums stay in registers.
template <std::size_t Rows, std::size_t Across>
void add_tile(const float* const* a, const float* const* b, std::size_t begin, std::size_t end,
              double* out, std::size_t stride) {
  const Doubles d;
  hn::Vec<Doubles> sums[Rows][Across];
  for (auto& line : sums) {
    for (auto& sum : line) sum = hn::Zero(d);
  }
  for (std::size_t t = begin; t < end; t += hn::Lanes(d)) {
    hn::Vec<Doubles> right[Across];
    for (std::size_t j = 0; j < Across; ++j) right[j] = load_wide(b[j] + t);
    for (std::size_t i = 0; i < Rows; ++i) {
      const auto left = load_wide(a[i] + t);
      for (std::size_t j = 0; j < Across; ++j) sums[i][j] = hn::MulAdd(left, right[j], sums[i][j]);
    }
  }
  for (std::size_t i = 0; i < Rows; ++i) {
    for (std::size_t j = 0; j < Across; ++j) {
      out[i * stride + j] += hn::GetLane(hn::SumOfLanes(d, sums[i][j]));
    }
  }
}

/// With `lower`, some products above the diagonal are left out.
void add_products(const Columns& a, const Columns& b, std::size_t size, bool lower, double* out) {
  using Tile = decltype(&add_tile<1, 1>);
  constexpr Tile tiles[4][3]{{add_tile<1, 1>, add_tile<1, 2>, add_tile<1, 3>},
                             {add_tile<2, 1>, add_tile<2, 2>, add_tile<2, 3>},
                             {add_tile<3, 1>, add_tile<3, 2>, add_tile<3, 3>},
                             {add_tile<4, 1>, add_tile<4, 2>, add_tile<4, 3>}};
  constexpr std::size_t cached = 1024;
  for (std::size_t begin = 0; begin < size; begin += cached) {
    for (std::size_t i = 0; i < a.size(); i += 4) {
      const std::size_t rows = std::min<std::size_t>(4, a.size() - i);
      const std::size_t across = lower ? i + rows : b.size();
      for (std::size_t j = 0; j < across; j += 3) {
        tiles[rows - 1][std::min<std::size_t>(3, across - j) - 1](
            &a[i], &b[j], begin, std::min(size, begin + cached), out + i * b.size() + j, b.size());
      }
    }
  }
}

double sum_of_products(const float* a, const float* b, std::size_t size) {
  const Doubles d;
  // Four sums, so that no addition waits for the last.
  hn::Vec<Doubles> sums[4]{hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  for (std::size_t t = 0; t < size;) {
    for (auto& sum : sums) {
      sum = hn::MulAdd(load_wide(a + t), load_wide(b + t), sum);
      t += hn::Lanes(d);
    }
  }
  return hn::GetLane(
      hn::SumOfLanes(d, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]))));
}

void multiply_all(float* a, const float* b, std::size_t size) {
  const hn::CappedTag<float, 16> d;
  for (std::size_t t = 0; t < size; t += hn::Lanes(d)) {
    hn::StoreU(hn::Mul(hn::LoadU(d, a + t), hn::LoadU(d, b + t)), d, a + t);
  }
}

/// Each column is read once for `Count` signals, whose sums stay in registers.
template <std::size_t Count>
void subtract_from(const Columns& columns, const double* weights, Signal* signals) {
  const Doubles d;
  constexpr std::size_t vectors = Count > 2 ? 2 : 4;
  // So few columns at a time that the processor sees each being read in order.
  constexpr std::size_t group = 8;
  constexpr std::size_t cached = 1024;
  HWY_ALIGN double partial[Count][cached];
  for (std::size_t begin = 0; begin < signals->size(); begin += cached) {
    const std::size_t size = std::min(cached, signals->size() - begin);
    for (std::size_t s = 0; s < Count; ++s) std::copy_n(&signals[s][begin], size, partial[s]);
    for (std::size_t first = 0; first < columns.size(); first += group) {
      const std::size_t end = std::min(first + group, columns.size());
      for (std::size_t t = 0; t < size; t += vectors * hn::Lanes(d)) {
        hn::Vec<Doubles> sums[Count][vectors];
        for (std::size_t s = 0; s < Count; ++s) {
          for (std::size_t v = 0; v < vectors; ++v)
            sums[s][v] = hn::Load(d, partial[s] + t + v * hn::Lanes(d));
        }
        for (std::size_t k = first; k < end; ++k) {
          hn::Vec<Doubles> values[vectors];
          for (std::size_t v = 0; v < vectors; ++v)
            values[v] = load_wide(columns[k] + begin + t + v * hn::Lanes(d));
          for (std::size_t s = 0; s < Count; ++s) {
            const auto weight = hn::Set(d, weights[s * columns.size() + k]);
            for (std::size_t v = 0; v < vectors; ++v)
              sums[s][v] = hn::NegMulAdd(weight, values[v], sums[s][v]);
          }
        }
        for (std::size_t s = 0; s < Count; ++s) {
          for (std::size_t v = 0; v < vectors; ++v)
            hn::Store(sums[s][v], d, partial[s] + t + v * hn::Lanes(d));
        }
      }
    }
    for (std::size_t s = 0; s < Count; ++s) std::copy_n(partial[s], size, &signals[s][begin]);
  }
}

void subtract_columns(const Columns& columns, const double* weights, std::span<Signal> signals) {
  constexpr decltype(&subtract_from<1>) by_count[]{subtract_from<1>, subtract_from<2>,
                                                   subtract_from<3>, subtract_from<4>};
  for (std::size_t s = 0; s < signals.size(); s += 4) {
    by_count[std::min<std::size_t>(4, signals.size() - s) - 1](
        columns, weights + s * columns.size(), &signals[s]);
  }
}

void raise_all(const float* HWY_RESTRICT sums, const float* HWY_RESTRICT variances, float least,
               float factor, float bonus, float* HWY_RESTRICT best, std::size_t size) {
  for (std::size_t k = 0; k < size; ++k) {
    const float variance = variances[k] > least ? variances[k] : least;
    const float evidence = sums[k] * sums[k] / variance * factor + bonus;
    best[k] = evidence > best[k] ? evidence : best[k];
  }
}

}  // namespace crowdspin::flow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowdspin::flow {

HWY_EXPORT(add_products);
HWY_EXPORT(sum_of_products);
HWY_EXPORT(multiply_all);
HWY_EXPORT(subtract_columns);
HWY_EXPORT(raise_all);

Columns columns_of(std::span<const Signal> signals) {
  Columns columns;
  for (const Signal& signal : signals) columns.push_back(signal.data());
  return columns;
}

Matrix<double> inner_products(const Columns& a, const Columns& b, std::size_t size) {
  Matrix<double> products(a.size(), b.size());
  HWY_DYNAMIC_DISPATCH(add_products)(a, b, size, false, products.flat().data());
  return products;
}

Matrix<double> inner_products(const Columns& columns, std::size_t size) {
  Matrix<double> products(columns.size(), columns.size());
  HWY_DYNAMIC_DISPATCH(add_products)(columns, columns, size, true, products.flat().data());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) products(j, i) = products(i, j);
  }
  return products;
}

double inner_product(const Signal& a, const Signal& b) {
  return HWY_DYNAMIC_DISPATCH(sum_of_products)(a.data(), b.data(), a.size());
}

void subtract_sums(const Columns& columns, std::span<const double> weights,
                   std::span<Signal> signals) {
  HWY_DYNAMIC_DISPATCH(subtract_columns)(columns, weights.data(), signals);
}

Signal product(Signal a, const Signal& b) {
  multiply(a, b);
  return a;
}

void multiply(Signal& a, const Signal& b) {
  HWY_DYNAMIC_DISPATCH(multiply_all)(a.data(), b.data(), a.size());
}

void raise_evidence(std::span<const float> sums, std::span<const float> variances,
                    float least_variance, float factor, float bonus, std::span<float> best) {
  HWY_DYNAMIC_DISPATCH(raise_all)
  (sums.data(), variances.data(), least_variance, factor, bonus, best.data(), best.size());
}

}  // namespace crowdspin::flow
#endif
