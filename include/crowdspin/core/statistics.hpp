#pragma once

#include <span>
#include <vector>

namespace crowdspin {

// Each function returns NaN where it has too few values.

double mean(std::span<const double> values);
/// With n - 1 in the denominator.
double variance(std::span<const double> values);
double standard_deviation(std::span<const double> values);
/// Of the mean of independent values.
double standard_error(std::span<const double> values);
/// Interpolates between order statistics, as R and NumPy do by default, and skips NaN.
double quantile(std::vector<double> values, double probability);
/// Pearson's r.
double correlation(std::span<const double> x, std::span<const double> y);

struct Line {
  double intercept;
  double slope;

  [[nodiscard]] double at(double x) const { return intercept + slope * x; }
};

/// Least squares.
Line fit_line(std::span<const double> x, std::span<const double> y);

double normal_quantile(double probability);
double student_quantile(double probability, double degrees_of_freedom);
/// P(T > t).
double student_upper_tail(double t, double degrees_of_freedom);

}  // namespace crowdspin
