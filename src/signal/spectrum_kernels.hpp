#pragma once

#include <complex>
#include <cstdint>
#include <span>

namespace crowdspin::signal {

/// These kernels work in whole vectors, so every array is followed by this many spare elements.
inline constexpr std::size_t spare_room = 16;

/// out[t] is the Gaussian quantile of a uniform draw from (low[t], low[t] + width[t]). Each draw
/// takes 32 random bits.
void draw_gaussians(const float* low, const float* width, const std::uint32_t* bits,
                    std::span<float> out);

/// Points on the unit circle, each from 32 random bits.
void draw_rotations(const std::uint32_t* bits, std::span<std::complex<float>> out);

/// out = a b. It may be either of them.
void multiply(const std::complex<float>* a, const std::complex<float>* b,
              std::span<std::complex<float>> out);

/// sum += a conj(b)
void add_cross_spectrum(const std::complex<float>* a, const std::complex<float>* b,
                        std::span<std::complex<float>> sum);

/// Scales each value to the given modulus. A value too small to have a phase gets phase 0.
void set_modulus(std::span<std::complex<float>> values, float modulus);

/// Each value's place among `count` equal buckets from -range to range, or the nearest bucket.
void find_buckets(std::span<const float> values, float range, std::size_t count,
                  std::uint32_t* out);

}  // namespace crowdspin::signal
