#pragma once

#include <array>
#include <span>

// The energies of all states, condensed so that a temperature costs a sum over bins, not states.
// A state x bin widths above the ground state falls in bin b = round(x), which keeps the sums of
// (x - b)^k. A Taylor series in x - b then restores its Boltzmann weight.

namespace crowdspin::maxent {

inline constexpr std::size_t spectrum_powers = 8;

struct alignas(64) PowerSums : std::array<double, spectrum_powers> {};

/// Adds states with x = (top - exponent) / width. Those beyond the last bin are dropped.
void add_to_spectrum(std::span<const double> exponents, double top, double width,
                     std::span<PowerSums> bins);

/// p(q) = sum_b q^b bins[b], with p'(q) and p''(q) / 2.
std::array<PowerSums, 3> spectrum_polynomial(std::span<const PowerSums> bins, double q);

}  // namespace crowdspin::maxent
