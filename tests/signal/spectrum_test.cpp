#include "crowdspin/signal/spectrum.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "../../src/signal/fourier.hpp"
#include "../../src/signal/spectrum_kernels.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"
#include "signal/reference.hpp"
#include "signal/samples.hpp"
#include "support/targets.hpp"

namespace crowdspin::signal {
namespace {

TEST(Fourier, EveryMethodMatchesDoublePrecision) {
  // Smooth lengths, then 16 x 17, 45 x 19, 1440 x 17, 18 x 397, then large prime factors.
  for (const std::size_t samples :
       {1, 2, 3, 1000, 1001, 272, 855, 24'480, 7146, 17, 34, 2018, 5003}) {
    const Matrix<double> data = white_noise(1, samples);
    const auto plain = reference::dft({data.flat().begin(), data.flat().end()}, -1);
    testing::on_every_target([&] {
      Fourier<float> transform(samples);
      std::ranges::copy(data.flat(), transform.series().begin());
      transform.forward();
      for (std::size_t k = 0; k <= samples / 2; ++k) {
        const reference::Complex ours = transform.spectrum()[k];
        ASSERT_LT(std::abs(ours - plain[k]), 4e-6 * std::sqrt(samples)) << samples << " " << k;
      }
      transform.inverse();
      for (std::size_t t = 0; t < samples; ++t) {
        ASSERT_NEAR(transform.series()[t] / samples, data(0, t), 6e-6) << samples << " " << t;
      }
    });
  }
}

TEST(Spectrum, GaussianDrawsLieAtTheirQuantiles) {
  std::vector<float> places{1e-6F, 1e-4F, 0.001F, 0.002F, 0.1F, 0.5F, 0.8F, 0.999F, 0.999999F};
  places.resize(widest_vector, 0.5F);
  const std::vector<float> no_width(places.size());
  const std::vector<std::uint32_t> bits(places.size());
  testing::on_every_target([&] {
    std::vector<float> draws(places.size());
    draw_gaussians(places.data(), no_width.data(), bits.data(), draws);
    for (std::size_t k = 0; k < places.size(); ++k) {
      EXPECT_NEAR(draws[k], normal_quantile(places[k]), 1e-5);
    }
  });
}

TEST(Spectrum, SmallCasesByHand) {
  const std::vector<double> values{1, 3, 1, 3};
  EXPECT_EQ(amplitude_spectrum(values), (std::vector<double>{0, 0, 4}));
  EXPECT_DOUBLE_EQ(lag_one_autocorrelation(values), -0.75);
  EXPECT_DOUBLE_EQ(spectral_error(std::vector<double>{3, 4}, std::vector<double>{3, 5}), 0.2);
}

TEST(Spectrum, WithoutLinesKeepsTheValuesTheGapsAndSlowCycles) {
  Matrix<double> data = white_noise(1, 4000);
  const std::span values = data.row(0);
  for (std::size_t t = 0; t < values.size(); ++t) {
    values[t] += std::sin(2 * std::numbers::pi * t / 20) + std::sin(2 * std::numbers::pi * t / 500);
  }
  values[0] = values[700] = values[701] = missing;
  const std::vector<double> after = without_lines(values, 100);
  for (std::size_t t = 0; t < values.size(); ++t)
    ASSERT_EQ(is_missing(after[t]), is_missing(values[t]));
  const auto sorted = [](std::vector<double> all) {
    std::erase_if(all, is_missing);
    std::ranges::sort(all);
    return all;
  };
  EXPECT_EQ(sorted(after), sorted({values.begin(), values.end()}));

  // A line has an amplitude of 2000 and noise one of sqrt(4000). What is left grows by sqrt(4/3).
  const std::vector<double> amplitudes = amplitude_spectrum(after);
  EXPECT_LT(amplitudes[200], 4 * std::sqrt(4000));
  EXPECT_NEAR(amplitudes[8], 2000 * std::sqrt(4.0 / 3), 4 * std::sqrt(4000));
}

}  // namespace
}  // namespace crowdspin::signal
