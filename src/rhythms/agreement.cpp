#include "crowdspin/rhythms/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace crowdspin::rhythms {
namespace {

/// std::norm goes by way of a square root.
float square_of(std::complex<float> z) { return z.real() * z.real() + z.imag() * z.imag(); }

/// Over the channels, at each point. A silent channel's phasor is short, and so counts little.
struct ChannelSums {
  explicit ChannelSums(const signal::PhaseSamples& phasors)
      : sum(phasors.points()), squares(phasors.points()), fourths(phasors.points()) {
    for (std::size_t c = 0; c < phasors.channels(); ++c) {
      const std::span z = phasors.values.row(c);
      for (std::size_t k = 0; k < z.size(); ++k) {
        sum[k] += z[k];
        squares[k] += square_of(z[k]);
        fourths[k] += square_of(z[k]) * square_of(z[k]);
      }
    }
  }

  [[nodiscard]] double pairs(std::size_t k) const { return squares[k] * squares[k] - fourths[k]; }

  std::vector<std::complex<float>> sum;
  std::vector<float> squares;
  std::vector<float> fourths;
};

}  // namespace

double Course::mean() const {
  const double total = std::reduce(weight.begin(), weight.end());
  return total > 0 ? std::reduce(sum.begin(), sum.end()) / total : NAN;
}

Course alignment_course(const signal::PhaseSamples& phasors) {
  const ChannelSums sums(phasors);
  Course course{std::vector<double>(phasors.points()), std::vector<double>(phasors.points())};
  for (std::size_t k = 0; k < phasors.points(); ++k) {
    if (sums.pairs(k) < 1) continue;
    course.sum[k] = square_of(sums.sum[k]) - sums.squares[k];
    course.weight[k] = sums.pairs(k);
  }
  return course;
}

std::vector<double> order_parameter(const signal::PhaseSamples& phasors) {
  const ChannelSums sums(phasors);
  std::vector<double> order(phasors.points(), NAN);
  for (std::size_t k = 0; k < order.size(); ++k) {
    if (sums.pairs(k) >= 1) order[k] = std::min(1.0F, std::abs(sums.sum[k]) / sums.squares[k]);
  }
  return order;
}

std::complex<double> mean_product(const signal::PhaseSamples& samples, std::size_t first,
                                  std::size_t second, std::size_t begin, std::size_t end) {
  const std::span a = samples.values.row(first);
  const std::span b = samples.values.row(second);
  double real = 0;
  double imaginary = 0;
  double of_first = 0;
  double of_second = 0;
  for (std::size_t k = begin; k < end; ++k) {
    const float square_a = square_of(a[k]);
    const float square_b = square_of(b[k]);
    if (square_a == 0 || square_b == 0) continue;
    real += a[k].real() * b[k].real() + a[k].imag() * b[k].imag();
    imaginary += a[k].imag() * b[k].real() - a[k].real() * b[k].imag();
    of_first += square_a;
    of_second += square_b;
  }
  return std::complex(real, imaginary) / std::sqrt(of_first * of_second);
}

double locking_of(std::complex<double> product, signal::Measure measure) {
  if (measure == signal::Measure::locking) return std::abs(product);
  return std::abs(product.imag()) / std::sqrt(std::max<double>(1 - product.real() * product.real(),
                                                               signal::least_lagged_denominator));
}

std::vector<float> steady_locking(signal::PhaseSamples phasors, std::span<const Segment> stretches,
                                  const Seams& seams, double reach, signal::Measure measure) {
  constexpr double least_spread = 1e-3;
  Matrix<std::uint8_t> is_cut(phasors.channels(), stretches.size());
  for (std::size_t c = 0; c < seams.size(); ++c) {
    for (const std::size_t seam : seams[c]) {
      const auto row = phasors.values.row(c).begin();
      std::fill(row + phasors.point_at(seam - reach), row + phasors.point_at(seam + reach), 0);
      for (std::size_t s = 0; s < stretches.size(); ++s) {
        if (stretches[s].begin + reach < seam && seam + reach < stretches[s].end) is_cut(c, s) = 1;
      }
    }
  }
  std::vector<float> pairs;
  for (std::size_t i = 0; i < phasors.channels(); ++i) {
    for (std::size_t j = i + 1; j < phasors.channels(); ++j) {
      double sum = 0;
      double count = 0;
      for (std::size_t s = 0; s < stretches.size(); ++s) {
        if (is_cut(i, s) != 0 || is_cut(j, s) != 0) continue;
        const double locking =
            locking_of(mean_product(phasors, i, j, phasors.point_at(stretches[s].begin),
                                    phasors.point_at(stretches[s].end)),
                       measure);
        if (std::isnan(locking)) continue;
        sum -= std::log(std::max(1 - locking * locking, least_spread));
        ++count;
      }
      pairs.push_back(static_cast<float>(sum / count));
    }
  }
  return pairs;
}

}  // namespace crowdspin::rhythms
