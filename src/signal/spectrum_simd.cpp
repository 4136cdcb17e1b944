#include <algorithm>
#include <array>
#include <numbers>

#include "signal/spectrum_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "signal/spectrum_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "signal/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crowdspin::signal::HWY_NAMESPACE {

/// Uniform on (0, 1), from the upper 23 of 32 bits.
HWY_INLINE Floats load_uniform(const std::uint32_t* bits) {
  const hn::RebindToUnsigned<FloatTag> words;
  const auto upper = hn::BitCast(integers, hn::ShiftRight<9>(hn::LoadU(words, bits)));
  return hn::MulAdd(hn::ConvertTo(floats, upper), hn::Set(floats, 0x1p-23F),
                    hn::Set(floats, 0x1p-24F));
}

HWY_INLINE Floats polynomial(const std::array<float, 9>& highest_first, Floats x) {
  Floats sum = hn::Zero(floats);
  for (const float coefficient : highest_first) {
    sum = hn::MulAdd(sum, x, hn::Set(floats, coefficient));
  }
  return sum;
}

/// sqrt(2) erfinv(2p - 1), by the single-precision approximation of Giles (2011).
HWY_INLINE Floats gaussian_quantile(Floats p) {
  constexpr std::array centre{2.81022636e-08F,  3.43273939e-07F, -3.5233877e-06F,
                              -4.39150654e-06F, 0.00021858087F,  -0.00125372503F,
                              -0.00417768164F,  0.246640727F,    1.50140941F};
  constexpr std::array tails{-0.000200214257F, 0.000100950558F, 0.00134934322F,
                             -0.00367342844F,  0.00573950773F,  -0.0076224613F,
                             0.00943887047F,   1.00167406F,     2.83297682F};
  const Floats q = hn::Sub(hn::Set(floats, 1), p);
  const Floats product = hn::Max(hn::Mul(p, q), hn::Set(floats, 0x1p-25F));
  const Floats w = hn::Neg(hn::Log(floats, hn::Mul(product, hn::Set(floats, 4))));
  const Floats ratio = hn::IfThenElse(hn::Lt(w, hn::Set(floats, 5)),
                                      polynomial(centre, hn::Sub(w, hn::Set(floats, 2.5F))),
                                      polynomial(tails, hn::Sub(hn::Sqrt(w), hn::Set(floats, 3))));
  return hn::Mul(hn::Mul(ratio, hn::Sub(p, q)), hn::Set(floats, std::numbers::sqrt2_v<float>));
}

void draw_gaussians(const float* low, const float* width, const std::uint32_t* bits,
                    std::span<float> out) {
  for (std::size_t t = 0; t < out.size(); t += hn::Lanes(floats)) {
    const Floats p = hn::MulAdd(load_uniform(bits + t), hn::LoadU(floats, width + t),
                                hn::LoadU(floats, low + t));
    hn::StoreU(gaussian_quantile(p), floats, &out[t]);
  }
}

HWY_INLINE Complexes load_complex(const std::complex<float>* from) {
  Complexes z;
  hn::LoadInterleaved2(floats, reinterpret_cast<const float*>(from), z.real, z.imaginary);
  return z;
}

HWY_INLINE void store_complex(Floats real, Floats imaginary, std::complex<float>* to) {
  hn::StoreInterleaved2(real, imaginary, floats, reinterpret_cast<float*>(to));
}

void draw_rotations(const std::uint32_t* bits, std::span<std::complex<float>> out) {
  for (std::size_t k = 0; k < out.size(); k += hn::Lanes(floats)) {
    const Floats angle =
        hn::Mul(load_uniform(bits + k), hn::Set(floats, 2 * std::numbers::pi_v<float>));
    store_complex(hn::Cos(floats, angle), hn::Sin(floats, angle), &out[k]);
  }
}

void multiply(const std::complex<float>* a, const std::complex<float>* b,
              std::span<std::complex<float>> out) {
  for (std::size_t k = 0; k < out.size(); k += hn::Lanes(floats)) {
    const Complexes x = load_complex(a + k);
    const Complexes y = load_complex(b + k);
    store_complex(hn::NegMulAdd(x.imaginary, y.imaginary, hn::Mul(x.real, y.real)),
                  hn::MulAdd(x.imaginary, y.real, hn::Mul(x.real, y.imaginary)), &out[k]);
  }
}

void multiply_matrices(const float* a, const float* b, float* out, std::size_t rows,
                       std::size_t inner, std::size_t columns) {
  constexpr std::size_t block = 9;
  // The last block of rows or of columns overlaps the one before.
  for (std::size_t next_column = 0; next_column < columns; next_column += hn::Lanes(floats)) {
    const std::size_t column = std::min(next_column, columns - hn::Lanes(floats));
    for (std::size_t next_row = 0; next_row < rows; next_row += block) {
      const std::size_t row = std::min(next_row, rows - block);
      Floats sums[block];
      for (Floats& sum : sums) sum = hn::Zero(floats);
      for (std::size_t k = 0; k < inner; ++k) {
        const Floats value = hn::LoadU(floats, b + k * columns + column);
        for (std::size_t i = 0; i < block; ++i) {
          sums[i] = hn::MulAdd(hn::Set(floats, a[(row + i) * inner + k]), value, sums[i]);
        }
      }
      for (std::size_t i = 0; i < block; ++i) {
        hn::StoreU(sums[i], floats, out + (row + i) * columns + column);
      }
    }
  }
}

void add_cross_spectrum(const std::complex<float>* a, const std::complex<float>* b,
                        std::span<std::complex<float>> sum) {
  for (std::size_t k = 0; k < sum.size(); k += hn::Lanes(floats)) {
    const Complexes z =
        add_conjugate_product(load_complex(a + k), load_complex(b + k), load_complex(&sum[k]));
    store_complex(z.real, z.imaginary, &sum[k]);
  }
}

void set_modulus(std::span<std::complex<float>> values, float modulus) {
  for (std::size_t k = 0; k < values.size(); k += hn::Lanes(floats)) {
    const Complexes z = load_complex(&values[k]);
    const Floats power = hn::MulAdd(z.real, z.real, hn::Mul(z.imaginary, z.imaginary));
    const Floats scale = hn::Div(hn::Set(floats, modulus), hn::Sqrt(power));
    const auto has_phase = hn::Gt(power, hn::Set(floats, 1e-30F));
    store_complex(hn::IfThenElse(has_phase, hn::Mul(z.real, scale), hn::Set(floats, modulus)),
                  hn::IfThenElseZero(has_phase, hn::Mul(z.imaginary, scale)), &values[k]);
  }
}

void find_buckets(std::span<const float> values, float range, std::size_t count,
                  std::uint32_t* out) {
  const hn::RebindToUnsigned<FloatTag> words;
  const float middle = static_cast<float>(count) / 2;
  for (std::size_t t = 0; t < values.size(); t += hn::Lanes(floats)) {
    const Floats place = hn::MulAdd(hn::LoadU(floats, &values[t]), hn::Set(floats, middle / range),
                                    hn::Set(floats, middle));
    const Floats bucket = hn::Clamp(place, hn::Zero(floats), hn::Set(floats, 2 * middle - 1));
    hn::StoreU(hn::BitCast(words, hn::ConvertTo(integers, bucket)), words, out + t);
  }
}

}  // namespace crowdspin::signal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowdspin::signal {

HWY_EXPORT(draw_gaussians);
void draw_gaussians(const float* low, const float* width, const std::uint32_t* bits,
                    std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(draw_gaussians)(low, width, bits, out);
}

HWY_EXPORT(draw_rotations);
void draw_rotations(const std::uint32_t* bits, std::span<std::complex<float>> out) {
  HWY_DYNAMIC_DISPATCH(draw_rotations)(bits, out);
}

HWY_EXPORT(multiply);
void multiply(const std::complex<float>* a, const std::complex<float>* b,
              std::span<std::complex<float>> out) {
  HWY_DYNAMIC_DISPATCH(multiply)(a, b, out);
}

HWY_EXPORT(multiply_matrices);
void multiply_matrices(const float* a, const float* b, float* out, std::size_t rows,
                       std::size_t inner, std::size_t columns) {
  HWY_DYNAMIC_DISPATCH(multiply_matrices)(a, b, out, rows, inner, columns);
}

HWY_EXPORT(add_cross_spectrum);
void add_cross_spectrum(const std::complex<float>* a, const std::complex<float>* b,
                        std::span<std::complex<float>> sum) {
  HWY_DYNAMIC_DISPATCH(add_cross_spectrum)(a, b, sum);
}

HWY_EXPORT(set_modulus);
void set_modulus(std::span<std::complex<float>> values, float modulus) {
  HWY_DYNAMIC_DISPATCH(set_modulus)(values, modulus);
}

HWY_EXPORT(find_buckets);
void find_buckets(std::span<const float> values, float range, std::size_t count,
                  std::uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(find_buckets)(values, range, count, out);
}

}  // namespace crowdspin::signal
#endif
