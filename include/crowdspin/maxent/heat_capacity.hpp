#pragma once

#include <span>
#include <vector>

#include "crowdspin/maxent/model.hpp"

namespace crowdspin::maxent {

/// 0.25, 0.3, ... 3.4.
std::vector<double> default_temperatures();

struct Peak {
  double temperature = 0;
  double height = 0;    ///< Of the whole model; divide by the spins to compare sizes.
  bool inside = false;  ///< False if the curve is highest at an end of the grid.
};

/// C(T) = Var(E) / T^2, on ascending temperatures.
struct HeatCapacity {
  std::vector<double> temperature;
  std::vector<double> capacity;
  std::vector<double> error;  ///< The standard error; zero where the curve is exact.

  /// The top of the parabola through the highest point and its neighbours.
  [[nodiscard]] Peak peak() const;
  /// The same height among the temperatures within a `factor` of `centre`, or at the nearest one.
  [[nodiscard]] double height_near(double centre, double factor) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(temperature, capacity, error);
  }
};

/// A sum over all states, good to about 1e-7.
HeatCapacity exact_heat_capacity(const Model& model, std::span<const double> temperatures);

}  // namespace crowdspin::maxent
