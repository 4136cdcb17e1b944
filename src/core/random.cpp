#include "crowdspin/core/random.hpp"

#include <boost/random/normal_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <numeric>

#include "crowdspin/core/checksum.hpp"

namespace crowdspin {

PhiloxBlock philox(PhiloxBlock counter, std::uint64_t key) {
  const auto low = [](std::uint64_t word) { return static_cast<std::uint32_t>(word); };
  const auto high = [](std::uint64_t word) { return static_cast<std::uint32_t>(word >> 32); };
  std::uint32_t key0 = low(key);
  std::uint32_t key1 = high(key);
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter[2];
    counter = {high(second) ^ counter[1] ^ key0, low(second), high(first) ^ counter[3] ^ key1,
               low(first)};
    key0 += 0x9E3779B9;
    key1 += 0xBB67AE85;
  }
  return counter;
}

RandomKey::RandomKey(std::uint64_t seed) : block_(philox({}, seed)) {}

RandomKey RandomKey::child(std::string_view purpose) const { return child(checksum(purpose)); }

RandomKey RandomKey::child(std::uint64_t index) const {
  RandomKey result = *this;
  result.block_ = philox(block_, index);
  return result;
}

std::array<std::uint64_t, 2> RandomKey::bits() const {
  return std::bit_cast<std::array<std::uint64_t, 2>>(block_);
}

Random::Random(const RandomKey& key) {
  const RandomKey stream = key.child("stream");
  const auto first = stream.child(0).bits();
  const auto second = stream.child(1).bits();
  state_ = {first[0], first[1], second[0], second[1]};
}

double Random::normal() { return boost::random::normal_distribution<double>()(*this); }

std::uint64_t Random::poisson(double mean) {
  return mean > 0 ? boost::random::poisson_distribution<std::int64_t>(mean)(*this) : 0;
}

std::vector<std::size_t> Random::choose(std::size_t count, std::size_t population) {
  std::vector<std::size_t> numbers(population);
  std::iota(numbers.begin(), numbers.end(), std::size_t{0});
  for (std::size_t i = 0; i < count; ++i) std::swap(numbers[i], numbers[i + below(population - i)]);
  numbers.resize(count);
  return numbers;
}

}  // namespace crowdspin
