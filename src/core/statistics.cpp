#include "crowdspin/core/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace crowdspin {
namespace {

namespace policies = boost::math::policies;
using NanOnError = policies::policy<policies::domain_error<policies::ignore_error>,
                                    policies::overflow_error<policies::ignore_error>,
                                    policies::promote_double<false>>;
using Student = boost::math::students_t_distribution<double, NanOnError>;

double covariance(std::span<const double> x, std::span<const double> y) {
  if (x.size() < 2) return NAN;
  const double mean_x = mean(x);
  const double mean_y = mean(y);
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += (x[i] - mean_x) * (y[i] - mean_y);
  return sum / static_cast<double>(x.size() - 1);
}

}  // namespace

double mean(std::span<const double> values) {
  if (values.empty()) return NAN;
  // Summing from the first value keeps equal values' mean exact, and so their variance zero.
  double sum = 0;
  for (const double value : values) sum += value - values[0];
  return values[0] + sum / static_cast<double>(values.size());
}

double variance(std::span<const double> values) { return covariance(values, values); }

double standard_deviation(std::span<const double> values) { return std::sqrt(variance(values)); }

double standard_error(std::span<const double> values) {
  return std::sqrt(variance(values) / static_cast<double>(values.size()));
}

double quantile(std::vector<double> values, double probability) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return NAN;
  const double position = probability * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::nth_element(values.begin(), below, values.end());
  const double fraction = position - std::floor(position);
  if (fraction == 0) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), fraction);
}

double correlation(std::span<const double> x, std::span<const double> y) {
  return covariance(x, y) / (standard_deviation(x) * standard_deviation(y));
}

Line fit_line(std::span<const double> x, std::span<const double> y) {
  const double slope = covariance(x, y) / variance(x);
  return {mean(y) - slope * mean(x), slope};
}

double normal_quantile(double probability) {
  return boost::math::quantile(boost::math::normal_distribution<double, NanOnError>(), probability);
}

double student_quantile(double probability, double degrees_of_freedom) {
  return boost::math::quantile(Student(degrees_of_freedom), probability);
}

double student_upper_tail(double t, double degrees_of_freedom) {
  return boost::math::cdf(boost::math::complement(Student(degrees_of_freedom), t));
}

}  // namespace crowdspin
