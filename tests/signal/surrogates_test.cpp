#include "crowdspin/signal/surrogates.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "crowdspin/core/archive.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/signal/spectrum.hpp"
#include "signal/reference.hpp"
#include "signal/samples.hpp"
#include "support/targets.hpp"

namespace crowdspin::signal {
namespace {

using enum SurrogateMethod;
constexpr std::array all_methods{aaft, iaaft, truncated, fourier, shift, shuffle};

Matrix<double> one_surrogate(const Matrix<double>& data, const SurrogateSettings& settings,
                             std::uint64_t seed = 1) {
  const SurrogateSource source(data, settings);
  return SurrogateMaker(source).make(RandomKey(seed));
}

std::vector<double> sorted_values(std::span<const double> values) {
  std::vector<double> sorted;
  std::ranges::remove_copy_if(values, std::back_inserter(sorted), is_missing);
  std::ranges::sort(sorted);
  return sorted;
}

std::vector<reference::Complex> spectrum_of(std::span<const double> values) {
  return reference::dft({values.begin(), values.end()}, -1);
}

/// AR(1) series with coefficient 0.8, whose innovations correlate by 0.9 from channel to channel.
Matrix<double> correlated_noise(std::size_t samples) {
  Matrix<double> data = white_noise(2, samples);
  for (std::size_t t = 1; t < samples; ++t) {
    data(1, t) = 0.8 * data(1, t - 1) + 0.9 * data(0, t) + std::sqrt(0.19) * data(1, t);
    data(0, t) += 0.8 * data(0, t - 1);
  }
  return data;
}

TEST(Surrogates, PermuteTheDataAtAnyLength) {
  for (const std::size_t samples : {1, 2, 3, 4, 5, 101, 4352, 5003}) {
    for (const Matrix<double>& data :
         {white_noise(1, samples), counts(SyntheticKind::spiky, 1, samples)}) {
      for (const SurrogateMethod method : {aaft, iaaft, truncated, shift, shuffle}) {
        testing::on_every_target([&] {
          EXPECT_EQ(sorted_values(one_surrogate(data, {method, 3}).row(0)),
                    sorted_values(data.row(0)));
        });
      }
    }
  }
}

TEST(Surrogates, FourierKeepsEveryMagnitudeAndTheMean) {
  for (const std::size_t samples : {3, 4, 5, 101, 1000}) {
    const Matrix<double> data = counts(SyntheticKind::flat, 1, samples);
    const auto before = spectrum_of(data.row(0));
    testing::on_every_target([&] {
      const auto after = spectrum_of(one_surrogate(data, {fourier}).row(0));
      for (std::size_t k = 0; k < samples; ++k) {
        EXPECT_NEAR(std::abs(after[k]), std::abs(before[k]), 1e-10);
      }
      EXPECT_NEAR(after[0].real(), before[0].real(), 1e-10);
    });
  }
}

TEST(Surrogates, FourierTurnsThePhasesUniformly) {
  const Matrix<double> data = white_noise(1, 20'000);
  const auto before = spectrum_of(data.row(0));
  testing::on_every_target([&] {
    const auto after = spectrum_of(one_surrogate(data, {fourier}).row(0));
    for (const int harmonic : {1, 2, 4}) {
      reference::Complex sum;
      for (std::size_t k = 1; k < 10'000; ++k) sum += std::pow(after[k] / before[k], harmonic);
      EXPECT_LT(std::abs(sum), 300);  // Rayleigh: exceeded with probability exp(-9).
    }
  });
}

TEST(Surrogates, AaftBreaksTiesAtRandom) {
  Random random;
  Matrix<double> data(1, 20'000);
  for (double& value : data.flat()) value = random.poisson(0.105);
  testing::on_every_target([&] {
    EXPECT_NEAR(lag_one_autocorrelation(one_surrogate(data, {aaft}).row(0)), 0,
                4 / std::sqrt(20'000));
  });
}

TEST(Surrogates, AaftKeepsAGaussianProcessSeenThroughACurve) {
  Matrix<double> data = correlated_noise(20'000);
  const double expected = lag_one_autocorrelation(data.row(0));
  for (double& value : data.flat()) value = std::exp(2 * value);
  testing::on_every_target([&] {
    Matrix<double> surrogate = one_surrogate(data, {aaft});
    for (double& value : surrogate.flat()) value = std::log(value);
    // Only the ranking steps move it, by far less than its own sampling error of 0.004.
    EXPECT_NEAR(lag_one_autocorrelation(surrogate.row(0)), expected, 0.002);
    EXPECT_NEAR(correlation(surrogate.row(0), data.row(0)), 0, 0.06);
  });
}

// The plain round: the data's amplitudes on the surrogate's phases, then the data's values by rank.
TEST(Surrogates, EachIaaftRoundMatchesThePlainVersion) {
  for (const Matrix<double>& data :
       {counts(SyntheticKind::bursty, 1, 4352), correlated_noise(1009)}) {
    testing::on_every_target([&] {
      const auto target = spectrum_of(data.row(0));
      auto spectrum = spectrum_of(one_surrogate(data, {iaaft, 2}).row(0));
      for (std::size_t k = 0; k < target.size(); ++k) {
        spectrum[k] *= std::abs(target[k]) / std::abs(spectrum[k]);
      }
      const auto series = reference::dft(spectrum, 1);
      std::vector<std::size_t> order(series.size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::sort(order, {}, [&](std::size_t t) { return series[t].real(); });
      const std::vector<double> sorted = sorted_values(data.row(0));
      const Matrix<double> next = one_surrogate(data, {iaaft, 3});
      // Single precision may swap two neighbours in rank.
      for (std::size_t rank = 1; rank + 1 < order.size(); ++rank) {
        ASSERT_GE(next(0, order[rank]), sorted[rank - 1]);
        ASSERT_LE(next(0, order[rank]), sorted[rank + 1]);
      }
    });
  }
}

TEST(Surrogates, IaaftKeepsTheSpectrumOfCountsBetterThanAaft) {
  const Matrix<double> data = counts(SyntheticKind::sparse, 1, 12'000);
  const auto error = [&](SurrogateMethod method) {
    return spectral_error(amplitude_spectrum(data.row(0)),
                          amplitude_spectrum(one_surrogate(data, {method}).row(0)));
  };
  EXPECT_LT(error(iaaft), error(aaft) / 2);
}

TEST(Surrogates, OnlyJointOnesKeepTheCorrelationOfChannels) {
  const Matrix<double> data = correlated_noise(10'000);
  const double expected = correlation(data.row(0), data.row(1));
  for (const SurrogateMethod method : all_methods) {
    const Matrix<double> joint = one_surrogate(data, {.method = method, .joint = true});
    EXPECT_NEAR(correlation(joint.row(0), joint.row(1)), expected, 0.005);
    // Independent series of this kind correlate with a deviation of 0.021.
    const Matrix<double> apart = one_surrogate(data, {method});
    EXPECT_NEAR(correlation(apart.row(0), apart.row(1)), 0, 0.085);
  }
}

TEST(Surrogates, TruncatedKeepsOnlyTheSlowPhases) {
  Matrix<double> data = white_noise(1, 8000);
  for (std::size_t t = 0; t < 8000; ++t) data(0, t) += std::sin(2 * std::numbers::pi * t / 1000);
  const auto before = spectrum_of(data.row(0));
  const auto after =
      spectrum_of(one_surrogate(data, {.method = truncated, .kept_period = 100}).row(0));
  const auto agreement = [&](std::size_t from, std::size_t to) {
    double sum = 0;
    for (std::size_t k = from; k < to; ++k) sum += std::cos(std::arg(after[k] / before[k]));
    return sum / (to - from);
  };
  EXPECT_GT(agreement(1, 80), 0.99);
  EXPECT_NEAR(agreement(80, 280), 0, 4 * std::sqrt(0.5 / 200));
}

TEST(Surrogates, ShiftsKeepEachSamplesPlaceInTheCycle) {
  Matrix<double> data(1, 47);
  std::iota(data.flat().begin(), data.flat().end(), 0);
  std::set<double> starts;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Matrix<double> shifted = one_surrogate(data, {.method = shift, .cycle = 10}, seed);
    starts.insert(shifted(0, 0));
    for (std::size_t t = 0; t < 47; ++t) {
      ASSERT_EQ(shifted(0, t), t < 40 ? std::fmod(shifted(0, 0) + t, 40) : t);
    }
  }
  EXPECT_EQ(starts, (std::set<double>{0, 10, 20, 30}));
}

TEST(Surrogates, GapsStayInPlace) {
  for (Matrix<double> data : {white_noise(1, 500), counts(SyntheticKind::flat, 1, 5000)}) {
    for (const std::size_t t : {0, 100, 101, 102, 499}) data(0, t) = missing;
    for (const SurrogateMethod method : {aaft, iaaft, truncated, fourier, shuffle}) {
      const Matrix<double> surrogate = one_surrogate(data, {method});
      EXPECT_TRUE(std::ranges::equal(surrogate.flat(), data.flat(), {}, is_missing, is_missing));
      if (method == fourier) continue;
      EXPECT_EQ(sorted_values(surrogate.row(0)), sorted_values(data.row(0)));
    }
  }
}

TEST(Surrogates, AConstantChannelStaysConstant) {
  const Matrix<double> data(1, 3000, 0.3);
  for (const SurrogateMethod method : all_methods)
    EXPECT_TRUE(one_surrogate(data, {method}) == data);
}

TEST(Surrogates, DependOnTheKeyAlone) {
  const Matrix<double> data = counts(SyntheticKind::nights, 2, 3001);
  for (const SurrogateMethod method : all_methods) {
    const SurrogateSource source(data, {method});
    SurrogateMaker used(source);
    const Matrix<double> other = used.make(RandomKey(2));
    EXPECT_TRUE(used.make(RandomKey(1)) == one_surrogate(data, {method}));
    EXPECT_FALSE(other == one_surrogate(data, {method}));
  }
}

TEST(Surrogates, ResumeFromStoredProgress) {
  const Matrix<double> data = counts(SyntheticKind::nights, 2, 3001);
  const SurrogateSettings settings{.method = iaaft, .iterations = 4, .joint = true};
  const SurrogateSource source(data, settings);
  Matrix<double> resumed(2, 3001);
  const auto keep = [&](std::size_t channel, std::span<const double> values) {
    std::ranges::copy(values, resumed.row(channel).begin());
  };
  SurrogateProgress progress;
  while (!SurrogateMaker(source).advance(RandomKey(1), 0, progress, keep)) {
    progress = unpack<SurrogateProgress>(pack(progress));
  }
  EXPECT_TRUE(resumed == one_surrogate(data, settings));
}

}  // namespace
}  // namespace crowdspin::signal
