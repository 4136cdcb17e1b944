#include <cmath>
#include <cstdint>

#include "maxent/energy_spectrum.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "maxent/energy_spectrum_simd.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow that one.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crowdspin::maxent::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void bin_energies(std::span<const double> exponents, double top, double width,
                  std::span<PowerSums> bins) {
  const hn::CappedTag<double, spectrum_powers> d;
  const hn::RebindToSigned<decltype(d)> di;
  const double scale = 1 / width;
  const auto last = static_cast<double>(bins.size() - 1);
  for (std::size_t k = 0; k < spectrum_powers; k += hn::Lanes(d)) {
    // Each lane raises the offset to its own power by repeated squaring.
    const auto power = hn::Iota(di, static_cast<std::int64_t>(k));
    const auto with_first = hn::RebindMask(d, hn::TestBit(power, hn::Set(di, 1)));
    const auto with_second = hn::RebindMask(d, hn::TestBit(power, hn::Set(di, 2)));
    const auto with_fourth = hn::RebindMask(d, hn::TestBit(power, hn::Set(di, 4)));
    const auto one = hn::Set(d, 1.0);
    for (const double exponent : exponents) {
      const double x = (top - exponent) * scale;
      if (!(x < last)) continue;
      const double bin = std::rint(x);
      const auto offset = hn::Set(d, x - bin);
      const auto square = hn::Mul(offset, offset);
      const auto low = hn::Mul(hn::IfThenElse(with_first, offset, one),
                               hn::IfThenElse(with_second, square, one));
      const auto high = hn::IfThenElse(with_fourth, hn::Mul(square, square), one);
      double* sums = &bins[static_cast<std::int64_t>(bin)][k];
      hn::Store(hn::MulAdd(low, high, hn::Load(d, sums)), d, sums);
    }
  }
}

void evaluate_spectrum(std::span<const PowerSums> bins, double q, std::array<PowerSums, 3>& out) {
  const hn::CappedTag<double, spectrum_powers> d;
  const auto factor = hn::Set(d, q);
  for (std::size_t k = 0; k < spectrum_powers; k += hn::Lanes(d)) {
    auto value = hn::Zero(d);
    auto slope = value;
    auto curvature = value;
    for (std::size_t bin = bins.size(); bin-- > 0;) {
      curvature = hn::MulAdd(curvature, factor, slope);
      slope = hn::MulAdd(slope, factor, value);
      value = hn::MulAdd(value, factor, hn::Load(d, &bins[bin][k]));
    }
    hn::Store(value, d, &out[0][k]);
    hn::Store(slope, d, &out[1][k]);
    hn::Store(curvature, d, &out[2][k]);
  }
}

}  // namespace crowdspin::maxent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowdspin::maxent {

HWY_EXPORT(bin_energies);
HWY_EXPORT(evaluate_spectrum);

void add_to_spectrum(std::span<const double> exponents, double top, double width,
                     std::span<PowerSums> bins) {
  HWY_DYNAMIC_DISPATCH(bin_energies)(exponents, top, width, bins);
}

std::array<PowerSums, 3> spectrum_polynomial(std::span<const PowerSums> bins, double q) {
  std::array<PowerSums, 3> result;
  HWY_DYNAMIC_DISPATCH(evaluate_spectrum)(bins, q, result);
  return result;
}

}  // namespace crowdspin::maxent
#endif
