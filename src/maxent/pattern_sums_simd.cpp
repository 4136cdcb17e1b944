#include <array>
#include <cmath>

#include "maxent/pattern_sums.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "maxent/pattern_sums_simd.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow that one.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crowdspin::maxent::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, 8>;

/// Sums strips of `Vectors` vectors, which stay in registers, from column `first` for as long as
/// they fit, and leaves the rest to narrower strips.
template <std::size_t Vectors>
HWY_INLINE void add_strips(const double* start, const Rows& table, State chosen, double* out,
                           std::size_t first) {
  const Doubles d;
  const std::size_t lanes = hn::Lanes(d);
  for (; first + Vectors * lanes <= table.width(); first += Vectors * lanes) {
    hn::Vec<Doubles> sums[Vectors];
    for (std::size_t v = 0; v < Vectors; ++v) sums[v] = hn::LoadU(d, start + first + v * lanes);
    for (std::size_t word = 0; word < chosen.size(); ++word) {
      for (std::uint64_t left = chosen[word]; left != 0; left &= left - 1) {
        const double* row = table.row(64 * word + std::countr_zero(left)) + first;
        for (std::size_t v = 0; v < Vectors; ++v) {
          sums[v] = hn::Add(sums[v], hn::Load(d, row + v * lanes));
        }
      }
    }
    for (std::size_t v = 0; v < Vectors; ++v) hn::StoreU(sums[v], d, out + first + v * lanes);
  }
  if constexpr (Vectors > 1) add_strips<Vectors / 2>(start, table, chosen, out, first);
}

void add_chosen_rows(const double* start, const Rows& table, State chosen, double* out) {
  add_strips<8>(start, table, chosen, out, 0);
}

double damp_fields(const float* stiffness, double* fields, std::size_t width) {
  const Doubles d;
  const hn::Rebind<float, Doubles> narrow;
  auto sum = hn::Zero(d);
  for (std::size_t i = 0; i < width; i += hn::Lanes(d)) {
    const auto field = hn::LoadU(d, fields + i);
    const auto force = hn::Mul(hn::PromoteTo(d, hn::LoadU(narrow, stiffness + i)), field);
    sum = hn::MulAdd(force, field, sum);
    hn::StoreU(force, d, fields + i);
  }
  return hn::GetLane(hn::SumOfLanes(d, sum)) / 2;
}

double shift_row(const double* signs, double up, double down, double* row, std::size_t width) {
  const Doubles d;
  const auto middle = hn::Set(d, (up + down) / 2);
  const auto reach = hn::Set(d, (up - down) / 2);
  auto sum = hn::Zero(d);
  for (std::size_t i = 0; i < width; i += hn::Lanes(d)) {
    const auto sign = hn::LoadU(d, signs + i);
    const auto value = hn::LoadU(d, row + i);
    sum = hn::MulAdd(sign, value, sum);
    hn::StoreU(hn::MulAdd(sign, hn::MulAdd(sign, middle, reach), value), d, row + i);
  }
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

double sum_products(const double* signs, const double* first, const double* second,
                    std::size_t width) {
  const Doubles d;
  auto sum = hn::Zero(d);
  for (std::size_t i = 0; i < width; i += hn::Lanes(d)) {
    const auto both = hn::Add(hn::LoadU(d, first + i), hn::LoadU(d, second + i));
    sum = hn::MulAdd(hn::LoadU(d, signs + i), both, sum);
  }
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

// log(1 + exp(z)) = max(z, 0) + log(1 + exp(-|z|)). The factors under the logarithm lie in (1, 2],
// so max_spins of them multiply without overflow, and one logarithm serves all.
double logistic_terms(const double* signs, double* fields, std::size_t width, double weight) {
  const Doubles d;
  const auto zero = hn::Zero(d);
  const auto one = hn::Set(d, 1.0);
  auto linear = zero;
  auto product = one;
  for (std::size_t i = 0; i < width; i += hn::Lanes(d)) {
    const auto sign = hn::LoadU(d, signs + i);
    const auto slope = hn::Mul(sign, hn::Set(d, -2.0));
    const auto z = hn::Mul(slope, hn::LoadU(d, fields + i));
    const auto small = hn::Exp(d, hn::Max(hn::Neg(hn::Abs(z)), hn::Set(d, -100.0)));
    const auto factor = hn::MulAdd(small, hn::Abs(sign), one);
    const auto sigmoid = hn::Div(hn::IfThenElse(hn::Gt(z, zero), one, small), factor);
    hn::StoreU(hn::Mul(hn::Mul(slope, hn::Set(d, weight)), sigmoid), d, fields + i);
    linear = hn::Add(linear, hn::Max(z, zero));
    product = hn::Mul(product, factor);
  }
  std::array<double, 8> factors;
  hn::StoreU(product, d, factors.data());
  for (std::size_t lane = 1; lane < hn::Lanes(d); ++lane) factors[0] *= factors[lane];
  return hn::GetLane(hn::SumOfLanes(d, linear)) + std::log(factors[0]);
}

}  // namespace crowdspin::maxent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowdspin::maxent {

HWY_EXPORT(add_chosen_rows);
HWY_EXPORT(damp_fields);
HWY_EXPORT(shift_row);
HWY_EXPORT(sum_products);
HWY_EXPORT(logistic_terms);

void sum_rows(const double* start, const Rows& table, State chosen, double* out) {
  HWY_DYNAMIC_DISPATCH(add_chosen_rows)(start, table, chosen, out);
}

double spring_loss(const float* stiffness, double* fields, std::size_t width) {
  return HWY_DYNAMIC_DISPATCH(damp_fields)(stiffness, fields, width);
}

double shift_by_sign(const double* signs, double up, double down, double* row, std::size_t width) {
  return HWY_DYNAMIC_DISPATCH(shift_row)(signs, up, down, row, width);
}

double LocalFields::energy(const double* signs, const double* fields) const {
  return -HWY_DYNAMIC_DISPATCH(sum_products)(signs, own_.data(), fields, width()) / 2;
}

double logistic_loss(const double* signs, double* fields, std::size_t width, double weight) {
  return HWY_DYNAMIC_DISPATCH(logistic_terms)(signs, fields, width, weight);
}

}  // namespace crowdspin::maxent
#endif
