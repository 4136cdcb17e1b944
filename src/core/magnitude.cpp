#include "crowdspin/core/magnitude.hpp"

#include <algorithm>
#include <cmath>

namespace crowdspin {

int magnitude_of(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest > 0 ? std::ilogb(largest) : 0;
}

int remove_magnitude(std::span<double> values) {
  const int magnitude = magnitude_of(values);
  // In two steps, since the whole factor of a subnormal value is beyond a double.
  const double first = std::ldexp(1.0, -magnitude / 2);
  const double second = std::ldexp(1.0, magnitude / 2 - magnitude);
  for (double& value : values) value = value * first * second;
  return magnitude;
}

}  // namespace crowdspin
