#pragma once

#include <complex>
#include <cstdint>
#include <span>

namespace crowdspin::signal {

inline constexpr std::size_t widest_vector = 16;

/// These kernels work in whole vectors, so an array of `size` elements needs this many.
constexpr std::size_t with_spare_room(std::size_t size) {
  return (size + widest_vector - 1) / widest_vector * widest_vector;
}

/// out[t] is the Gaussian quantile of a uniform draw from (low[t], low[t] + width[t]). Each draw
/// takes 32 random bits.
void draw_gaussians(const float* low, const float* width, const std::uint32_t* bits,
                    std::span<float> out);

/// Points on the unit circle, each from 32 random bits.
void draw_rotations(const std::uint32_t* bits, std::span<std::complex<float>> out);

/// out = a b. It may be either of them.
void multiply(const std::complex<float>* a, const std::complex<float>* b,
              std::span<std::complex<float>> out);

/// out [rows, columns] = a [rows, inner] b [inner, columns], for 16 or more rows and columns.
void multiply_matrices(const float* a, const float* b, float* out, std::size_t rows,
                       std::size_t inner, std::size_t columns);

/// sum += a conj(b)
void add_cross_spectrum(const std::complex<float>* a, const std::complex<float>* b,
                        std::span<std::complex<float>> sum);

/// Scales each value to the given modulus. A value too small to have a phase gets phase 0.
void set_modulus(std::span<std::complex<float>> values, float modulus);

/// Each value's place among `count` equal buckets from -range to range, or the nearest bucket.
void find_buckets(std::span<const float> values, float range, std::size_t count,
                  std::uint32_t* out);

}  // namespace crowdspin::signal
