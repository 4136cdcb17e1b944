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

void add_chosen_rows(const double* start, const double* table, std::size_t width, State chosen,
                     double* out) {
  std::array<const double*, max_spins> rows;
  std::size_t count = 0;
  for (std::size_t word = 0; word < chosen.size(); ++word) {
    for (std::uint64_t left = chosen[word]; left != 0; left &= left - 1) {
      rows[count++] = table + (64 * word + std::countr_zero(left)) * width;
    }
  }
  const hn::CappedTag<double, 8> d;
  const std::size_t lanes = hn::Lanes(d);
  std::size_t i = 0;
  for (; i + 4 * lanes <= width; i += 4 * lanes) {
    auto a = hn::LoadU(d, start + i);
    auto b = hn::LoadU(d, start + i + lanes);
    auto c = hn::LoadU(d, start + i + 2 * lanes);
    auto e = hn::LoadU(d, start + i + 3 * lanes);
    for (std::size_t r = 0; r < count; ++r) {
      a = hn::Add(a, hn::LoadU(d, rows[r] + i));
      b = hn::Add(b, hn::LoadU(d, rows[r] + i + lanes));
      c = hn::Add(c, hn::LoadU(d, rows[r] + i + 2 * lanes));
      e = hn::Add(e, hn::LoadU(d, rows[r] + i + 3 * lanes));
    }
    hn::StoreU(a, d, out + i);
    hn::StoreU(b, d, out + i + lanes);
    hn::StoreU(c, d, out + i + 2 * lanes);
    hn::StoreU(e, d, out + i + 3 * lanes);
  }
  for (; i < width; i += lanes) {
    auto sum = hn::LoadU(d, start + i);
    for (std::size_t r = 0; r < count; ++r) sum = hn::Add(sum, hn::LoadU(d, rows[r] + i));
    hn::StoreU(sum, d, out + i);
  }
}

// log(1 + exp(z)) = max(z, 0) + log(1 + exp(-|z|)). The factors under the logarithm lie in (1, 2],
// so max_spins of them multiply without overflow, and one logarithm serves all.
double logistic_terms(const double* signs, double* fields, std::size_t width, double weight) {
  const hn::CappedTag<double, 8> d;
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
HWY_EXPORT(logistic_terms);

void sum_rows(const double* start, const double* table, std::size_t width, State chosen,
              double* out) {
  HWY_DYNAMIC_DISPATCH(add_chosen_rows)(start, table, width, chosen, out);
}

double logistic_loss(const double* signs, double* fields, std::size_t width, double weight) {
  return HWY_DYNAMIC_DISPATCH(logistic_terms)(signs, fields, width, weight);
}

}  // namespace crowdspin::maxent
#endif
