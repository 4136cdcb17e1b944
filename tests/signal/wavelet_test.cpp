#include "crowdspin/signal/wavelet.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <numbers>
#include <sstream>

#include "crowdspin/core/series.hpp"
#include "signal/reference.hpp"
#include "signal/samples.hpp"
#include "support/checks.hpp"
#include "support/targets.hpp"

namespace crowdspin::signal {
namespace {

using reference::Complex;
using std::numbers::pi;

double largest_difference(std::span<const Complex> a, std::span<const Complex> b) {
  double largest = 0;
  for (std::size_t t = 0; t < a.size(); ++t) largest = std::max(largest, std::abs(a[t] - b[t]));
  return largest;
}

struct PublishedRow {
  double scale;  ///< In samples.
  double power;
  double degrees;
};

/// The output of Torrence and Compo's test program, whose scales are 2^(j/4) samples.
std::vector<PublishedRow> published_rows() {
  std::ifstream file(testing::data_file("nino3/wavetest_output.txt"));
  std::vector<PublishedRow> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    const std::vector<double> cells{std::istream_iterator<double>(words), {}};
    if (cells.size() == 8) rows.push_back({std::exp2((cells[0] - 1) / 4), cells[3], cells[4]});
  }
  return rows;
}

/// Their wavelet has unit energy, and their table has three decimals. `error` is in our units.
void expect_published(Complex ours, PublishedRow row, double error) {
  const double gain = std::sqrt(2 * std::sqrt(pi) * row.scale);
  const double amplitude = gain * std::abs(ours);
  EXPECT_NEAR(amplitude * amplitude, row.power, 0.0006 + 2 * amplitude * gain * error) << row.scale;
  EXPECT_NEAR(std::arg(ours) * 180 / pi, row.degrees, 0.005 + error / std::abs(ours) * 180 / pi)
      << row.scale;
}

TEST(Wavelet, MatchesTorrenceAndCompo) {
  SKIP_WITHOUT_DATA();
  std::ifstream file(testing::data_file("nino3/sst_nino3.dat"));
  const std::vector<double> temperatures{std::istream_iterator<double>(file), {}};
  const std::vector<PublishedRow> rows = published_rows();
  ASSERT_EQ(rows.size(), 44);
  const double width = 6 / (2 * pi);
  for (const PublishedRow row : rows) {
    const double period = row.scale / width;
    expect_published(reference::morlet(temperatures, period, width, 1024)[251], row, 1e-7);
    // Beyond these scales their wavelet is cut at the Nyquist frequency, or wraps around.
    if (row.scale < 3.3 || row.scale > 200) continue;
    testing::on_every_target(
        [&] { expect_published(morlet_transform(temperatures, period, width)[251], row, 2e-5); });
  }
}

TEST(Wavelet, MatchesThePlainVersionAtEverySample) {
  const Matrix<double> data = white_noise(1, 3001);
  for (const double period : {4.0, 6.8, 6.9, 10.0, 13.8, 55.0, 370.0}) {
    const std::vector<Complex> plain = reference::morlet(data.row(0), period, 1, 8192);
    // Noise has an amplitude of 0.5 / sqrt(period), and the filters are cut at 4e-5 of their peak.
    testing::on_every_target([&] {
      EXPECT_LT(largest_difference(morlet_transform(data.row(0), period), plain),
                1e-4 / std::sqrt(period))
          << period;
    });
  }
}

TEST(Wavelet, MatchesThePlainVersionAtOtherWidths) {
  const Matrix<double> data = white_noise(1, 3001);
  for (const double width : {0.9, 2.0, 10.0}) {
    for (const double period : {8.7, 11.0, 14.5}) {
      EXPECT_LT(largest_difference(morlet_transform(data.row(0), period, width),
                                   reference::morlet(data.row(0), period, width, 8192)),
                1e-4 / std::sqrt(period * width));
    }
  }
}

TEST(Wavelet, CentresAnImpulseWithZeroPhase) {
  std::vector<double> values(50);
  values[25] = 1;
  const std::vector<Complex> response = morlet_transform(values, 5);
  const auto peak = std::ranges::max_element(response, {}, [](Complex z) { return std::abs(z); });
  EXPECT_EQ(peak - response.begin(), 25);
  EXPECT_NEAR(std::arg(*peak), 0, 1e-4);
  EXPECT_NEAR(std::arg(response[26]), 2 * pi / 5, 1e-4);
}

TEST(Wavelet, DoesNotWrapAround) {
  // The opposite impulse leaves no mean to remove.
  std::vector<double> values(1024);
  values[500] = -1;
  values[1023] = 1;
  const std::vector<Complex> response = morlet_transform(values, 10);
  EXPECT_NEAR(std::arg(response[1023]), 0, 1e-4);
  EXPECT_LT(std::abs(response[0]), 1e-9);
}

TEST(Wavelet, IgnoresOffsetAndScale) {
  const Matrix<double> data = white_noise(1, 500);
  const std::vector<Complex> original = morlet_transform(data.row(0), 20);
  for (const auto& [factor, offset] :
       {std::pair{1.0, 1000.0}, {1.0, 1e8}, {1e-9, 0.0}, {1e60, 0.0}}) {
    std::vector<double> values;
    for (const double value : data.row(0)) values.push_back(factor * value + offset);
    std::vector<Complex> changed = morlet_transform(values, 20);
    for (Complex& z : changed) z /= factor;
    EXPECT_LT(largest_difference(changed, original), 1e-6) << factor << " " << offset;
  }
}

TEST(Wavelet, BridgesAGapInsteadOfReadingZeros) {
  std::vector<double> ramp(300);
  for (std::size_t t = 0; t < ramp.size(); ++t) ramp[t] = 100.0 + t;
  const std::vector<Complex> whole = morlet_transform(ramp, 10);
  std::fill(&ramp[140], &ramp[160], missing);
  EXPECT_LT(largest_difference(morlet_transform(ramp, 10), whole), 1e-4);
}

}  // namespace
}  // namespace crowdspin::signal
