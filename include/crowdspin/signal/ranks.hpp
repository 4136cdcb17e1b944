#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace crowdspin::signal {

/// Each sample's rank as a share from -1/2 to 1/2. Ties take their mean, and a missing sample 0.
std::vector<double> centred_ranks(std::span<const double> values);

/// Orders as the value does, and holds the sample in its lower half.
inline std::uint64_t sort_key(float value, std::size_t sample) {
  const auto bits = std::bit_cast<std::int32_t>(value);
  const auto ordered = static_cast<std::uint32_t>(bits ^ ((bits >> 31) | INT32_MIN));
  return std::uint64_t{ordered} << 32 | sample;
}

}  // namespace crowdspin::signal
