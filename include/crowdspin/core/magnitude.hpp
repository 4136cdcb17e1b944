#pragma once

#include <span>

namespace crowdspin {

/// The power of two of the largest absolute value, or 0 if all values are 0 or NaN.
int magnitude_of(std::span<const double> values);

/// Divides by that power, and returns it. No digit changes, and the values' squares then neither
/// overflow nor vanish, whatever their unit was.
int remove_magnitude(std::span<double> values);

}  // namespace crowdspin
