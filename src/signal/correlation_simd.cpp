#include <algorithm>
#include <cmath>

#include "crowdspin/signal/correlation.hpp"
#include "signal/fourier.hpp"
#include "signal/fourier_method.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "signal/correlation_simd.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow that one.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crowdspin::signal::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Spectra are real and imaginary parts in turn, in whole vectors.
using Parts = hn::CappedTag<float, 8>;

void times_conjugate(const float* a, const float* b, std::size_t size, float* out) {
  const Parts d;
  for (std::size_t k = 0; k < size; k += hn::Lanes(d)) {
    hn::Vec<Parts> a_real, a_imag, b_real, b_imag;
    hn::LoadInterleaved2(d, a + 2 * k, a_real, a_imag);
    hn::LoadInterleaved2(d, b + 2 * k, b_real, b_imag);
    hn::StoreInterleaved2(hn::MulAdd(a_real, b_real, hn::Mul(a_imag, b_imag)),
                          hn::MulSub(a_imag, b_real, hn::Mul(a_real, b_imag)), d, out + 2 * k);
  }
}

float product_of_powers(const float* a, const float* b, std::size_t size) {
  const Parts d;
  auto sum = hn::Zero(d);
  for (std::size_t k = 0; k < size; k += hn::Lanes(d)) {
    hn::Vec<Parts> a_real, a_imag, b_real, b_imag;
    hn::LoadInterleaved2(d, a + 2 * k, a_real, a_imag);
    hn::LoadInterleaved2(d, b + 2 * k, b_real, b_imag);
    sum = hn::MulAdd(hn::MulAdd(a_real, a_real, hn::Mul(a_imag, a_imag)),
                     hn::MulAdd(b_real, b_real, hn::Mul(b_imag, b_imag)), sum);
  }
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

}  // namespace crowdspin::signal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowdspin::signal {
namespace {

const float* parts_of(const Correlator::Spectrum& spectrum) {
  return reinterpret_cast<const float*>(spectrum.data());
}

}  // namespace

HWY_EXPORT(times_conjugate);
HWY_EXPORT(product_of_powers);

std::size_t circle_for(std::size_t samples, std::size_t step) {
  std::size_t steps = (samples + step - 1) / step;
  while (rough_part(steps, 5) > 1 || steps * step % 2 != 0) ++steps;
  return steps * step;
}

Correlator::Correlator(std::size_t circle)
    : circle_(circle), fourier_(std::make_unique<Fourier<float>>(circle)) {}
Correlator::Correlator(Correlator&&) noexcept = default;
Correlator& Correlator::operator=(Correlator&&) noexcept = default;
Correlator::~Correlator() = default;

Correlator::Spectrum Correlator::transform(std::span<const float> values) {
  const std::span series = fourier_->series();
  // Each of two spectra takes half of the division that the inverse transform lacks.
  const float scale = 1 / std::sqrt(static_cast<float>(circle_));
  const auto end = std::ranges::transform(values.first(std::min(values.size(), circle_)),
                                          series.begin(), [scale](float x) { return scale * x; });
  std::fill(end.out, series.end(), 0.0F);
  fourier_->forward();
  Spectrum spectrum((circle_ / 2 + 8) / 8 * 8);
  std::ranges::copy(fourier_->spectrum(), spectrum.begin());
  return spectrum;
}

std::span<const float> Correlator::correlate(const Spectrum& a, const Spectrum& b) {
  auto* const product = reinterpret_cast<float*>(fourier_->spectrum().data());
  HWY_DYNAMIC_DISPATCH(times_conjugate)(parts_of(a), parts_of(b), a.size(), product);
  fourier_->inverse();
  return fourier_->series();
}

double Correlator::mean_square(const Spectrum& a, const Spectrum& b) const {
  // Parseval's theorem. The frequencies at both ends have no negative twin.
  const auto unpaired = [&](std::size_t k) { return std::norm(a[k]) * std::norm(b[k]); };
  return 2.0 * HWY_DYNAMIC_DISPATCH(product_of_powers)(parts_of(a), parts_of(b), a.size()) -
         unpaired(0) - unpaired(circle_ / 2);
}

}  // namespace crowdspin::signal
#endif
