#include "crowdspin/maxent/heat_capacity.hpp"

#include <cmath>
#include <numbers>

#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/series.hpp"
#include "maxent/energy_spectrum.hpp"
#include "maxent/method.hpp"
#include "maxent/state_blocks.hpp"

namespace crowdspin::maxent {
namespace {

/// Beyond this many bins above the ground state, all states together weigh less than exp(-25).
std::size_t bins_that_matter(const Model& model, double temperature, double width) {
  const double entropy = static_cast<double>(model.spins) * std::numbers::ln2;
  return static_cast<std::size_t>((entropy + 25) * temperature / width) + 2;
}

std::vector<PowerSums> spectrum_of(const Model& model, double width, double hottest) {
  const StateBlocks states(model);
  const double top = -states.ground_energy();
  double highest_energy = 0;
  for (const double parameter : model.parameters) highest_energy += std::abs(parameter);
  const std::size_t bins = std::min(bins_that_matter(model, hottest, width),
                                    static_cast<std::size_t>((top + highest_energy) / width) + 2);
  std::vector parts(states.chunks(), std::vector<PowerSums>(bins));
  states.visit([&](std::size_t chunk, std::uint64_t /*first_state*/, std::span<double> exponents) {
    add_to_spectrum(exponents, top, width, parts[chunk]);
  });
  for (std::size_t chunk = 1; chunk < parts.size(); ++chunk) {
    for (std::size_t bin = 0; bin < bins; ++bin) add_scaled(parts[0][bin], 1, parts[chunk][bin]);
  }
  return std::move(parts[0]);
}

/// Var(x) under the weights exp(-rate x), with x = bin + offset.
double spectrum_variance(std::span<const PowerSums> bins, double rate) {
  const double q = std::exp(-rate);
  const auto [plain, slope, curvature] = spectrum_polynomial(bins, q);
  const auto taylor = [&](const PowerSums& sums, std::size_t offset_power) {
    double sum = 0;
    double coefficient = 1;
    for (std::size_t k = 0; k + offset_power < spectrum_powers; ++k) {
      sum += coefficient * sums[k + offset_power];
      coefficient *= -rate / static_cast<double>(k + 1);
    }
    return sum;
  };
  const double partition = taylor(plain, 0);
  const double bin = q * taylor(slope, 0);
  const double bin_squared = bin + 2 * q * q * taylor(curvature, 0);
  const double mean = (bin + taylor(plain, 1)) / partition;
  const double square = (bin_squared + 2 * q * taylor(slope, 1) + taylor(plain, 2)) / partition;
  return std::max(square - mean * mean, 0.0);
}

}  // namespace

std::vector<double> default_temperatures() { return linear_grid(0.25, 3.4, 0.05); }

Peak HeatCapacity::peak() const {
  if (is_missing(capacity.front())) return {missing, missing, false};
  const std::size_t top = std::ranges::max_element(capacity) - capacity.begin();
  if (top == 0 || top + 1 == capacity.size()) return {temperature[top], capacity[top], false};
  const double before = temperature[top] - temperature[top - 1];
  const double after = temperature[top + 1] - temperature[top];
  const double rise = (capacity[top] - capacity[top - 1]) / before;
  const double fall = (capacity[top] - capacity[top + 1]) / after;
  const double bend = (rise + fall) / (before + after);
  const double shift = (rise - bend * before) / (2 * bend);
  return {temperature[top] + shift, capacity[top] + bend * shift * shift, true};
}

double HeatCapacity::height_near(double centre, double factor) const {
  if (is_missing(centre)) return missing;
  const auto distance = [&](double other) { return std::abs(std::log(other / centre)); };
  const double reach =
      std::max(std::log(factor), distance(std::ranges::min(temperature, {}, distance)));
  HeatCapacity near;
  for (std::size_t point = 0; point < temperature.size(); ++point) {
    if (distance(temperature[point]) > reach) continue;
    near.temperature.push_back(temperature[point]);
    near.capacity.push_back(capacity[point]);
  }
  return near.peak().height;
}

HeatCapacity exact_heat_capacity(const Model& model, std::span<const double> temperatures) {
  const double width = temperatures.front() / 2;
  const std::vector<PowerSums> bins = spectrum_of(model, width, temperatures.back());
  HeatCapacity curve{
      {temperatures.begin(), temperatures.end()}, {}, std::vector<double>(temperatures.size())};
  for (const double temperature : temperatures) {
    const std::size_t used = std::min(bins.size(), bins_that_matter(model, temperature, width));
    const double rate = width / temperature;
    curve.capacity.push_back(rate * rate * spectrum_variance(std::span(bins).first(used), rate));
  }
  return curve;
}

}  // namespace crowdspin::maxent
