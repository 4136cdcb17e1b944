#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

namespace crowdspin {

using PhiloxBlock = std::array<std::uint32_t, 4>;

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011).
PhiloxBlock philox(PhiloxBlock counter, std::uint64_t key);

/// The name of a random stream: a seed, then a path of purposes and task numbers, as in
/// `RandomKey(seed).child("aaft").child(surrogate)`. A rank or a thread is never part of it.
class RandomKey {
 public:
  explicit RandomKey(std::uint64_t seed = 1);

  [[nodiscard]] RandomKey child(std::string_view purpose) const;
  [[nodiscard]] RandomKey child(std::uint64_t index) const;

  /// 128 random bits, for seeding another generator.
  [[nodiscard]] std::array<std::uint64_t, 2> bits() const;

 private:
  PhiloxBlock block_;
};

/// xoshiro256++ (Blackman and Vigna 2021), seeded by a key. Its distributions are not the
/// standard library's, which differ between implementations.
class Random {
 public:
  explicit Random(const RandomKey& key = RandomKey());

  std::uint64_t operator()() {
    auto& [a, b, c, d] = state_;
    const std::uint64_t result = std::rotl(a + d, 23) + a;
    const std::uint64_t shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    return result;
  }

  /// Uniform on [0, 1).
  double uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }

  /// Uniform on 0 .. count - 1, with a bias below count / 2^64.
  std::uint64_t below(std::uint64_t count) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>((*this)()) * count) >> 64);
  }

  double normal();
  std::uint64_t poisson(double mean);

  template <class Range>
  void shuffle(Range&& values) {
    for (std::size_t left = std::size(values); left > 1; --left) {
      std::swap(values[left - 1], values[below(left)]);
    }
  }

  /// `count` distinct numbers below `population`, in random order.
  std::vector<std::size_t> choose(std::size_t count, std::size_t population);

  // These make it a UniformRandomBitGenerator.
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }

 private:
  std::array<std::uint64_t, 4> state_;
};

}  // namespace crowdspin
