#include "crowdspin/signal/locking.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/signal/wavelet.hpp"
#include "signal/reference.hpp"
#include "signal/samples.hpp"
#include "support/checks.hpp"
#include "support/targets.hpp"

namespace crowdspin::signal {
namespace {

constexpr double usual_threshold = 0.9;

double link_rate(LinkCount count) { return static_cast<double>(count.links) / count.usable; }

/// [pair, sample], with the pairs in the reference's order.
Matrix<std::uint8_t> links_of(std::span<const LinkEpisode> episodes, const Matrix<double>& data) {
  const std::size_t channels = data.rows();
  Matrix<std::uint8_t> links(channels * (channels - 1) / 2, data.columns());
  for (const auto [i, j, begin, end] : episodes) {
    const std::size_t pair = i * (2 * channels - i - 1) / 2 + j - i - 1;
    for (std::size_t t = begin; t < end; ++t) ++links(pair, t);
  }
  return links;
}

/// A phase that jumps between two of a window's 32 points misplaces half a point's phasor, which
/// moves the locking by up to 1/32. Links may differ only that near to the threshold.
void expect_plain_links(const Matrix<double>& data, double period) {
  const LockingSettings settings{.periods = {period}};
  const Matrix<double> plain = reference::locking(data, period, settings);
  testing::on_every_target([&] {
    Locking locking(data, settings);
    const Matrix<std::uint8_t> links = links_of(locking.link_episodes(0, usual_threshold), data);
    std::size_t found = 0;
    for (std::size_t k = 0; k < plain.flat().size(); ++k) {
      found += links.flat()[k];
      if (links.flat()[k] == (plain.flat()[k] >= usual_threshold)) continue;
      ASSERT_NEAR(plain.flat()[k], usual_threshold, 1.0 / 32) << "period " << period << " at " << k;
    }
    EXPECT_GT(found, 0);
  });
}

TEST(Locking, FindsThePlainVersionsLinksAtEverySample) {
  const Matrix<double> data = counts(SyntheticKind::protest, 5, 19'001, {.periods = {12, 90}});
  for (const double period : {4.0, 5.5, 12.0, 90.0, 720.0}) expect_plain_links(data, period);
}

TEST(Locking, MeasuresThePlainVersionsValues) {
  constexpr std::size_t samples = 3001;
  const Matrix<double> data = counts(SyntheticKind::flat, 3, samples, {.periods = {20}});
  const LockingSettings settings{.periods = {20}};
  const Matrix<double> plain = reference::locking(data, 20, settings);
  Matrix<float> found(9, samples);
  Locking(data, settings).measure(0, found.flat());
  for (std::size_t t = 0; t < samples; ++t) {
    ASSERT_EQ(std::isnan(found(2, t)), is_missing(plain(1, t))) << t;
    ASSERT_TRUE(std::isnan(found(4, t)));
    if (is_missing(plain(1, t))) continue;
    ASSERT_NEAR(found(2, t), plain(1, t), 1.0 / 32) << t;  // As in expect_plain_links.
    ASSERT_EQ(found(2, t), found(6, t));
  }
}

TEST(Locking, TakesAnyNumberOfChannels) {
  for (const std::size_t channels : {2, 3, 7, 9, 16, 17, 26}) {
    SCOPED_TRACE(channels);
    expect_plain_links(counts(SyntheticKind::flat, channels, 601, {.periods = {10}, .strength = 1}),
                       10);
  }
}

TEST(Locking, CountsAtThePlainVersionsRates) {
  const Matrix<double> data = counts(SyntheticKind::protest, 11, 12'000, {.periods = {15, 120}});
  const LockingSettings settings{.periods = {15, 40, 120}};
  for (std::size_t k = 0; k < settings.periods.size(); ++k) {
    const Matrix<double> plain = reference::locking(data, settings.periods[k], settings);
    const double links =
        std::ranges::count_if(plain.flat(), [](double x) { return x >= usual_threshold; });
    const double rate =
        links / std::ranges::count_if(plain.flat(), [](double x) { return x >= 0; });
    testing::on_every_target([&] {
      const LinkCount count = Locking(data, settings).count_links(k, usual_threshold);
      // Sampling the same curves errs less than drawing them anew would. The threshold may be off
      // by 0.002, which changes a rate by up to 5%.
      EXPECT_NEAR(link_rate(count), rate, 2 * std::sqrt(rate / count.usable) + 0.05 * rate);
    });
  }
}

TEST(Locking, SpinsAndTracesFollowFromTheEpisodes) {
  const Matrix<double> data = counts(SyntheticKind::nights, 6, 5000, {.periods = {20}});
  Locking locking(data, {.periods = {20}});
  Matrix<std::uint8_t> up(6, 5000);
  std::vector<std::uint32_t> links(5000);
  for (const auto [i, j, begin, end] : locking.link_episodes(0, usual_threshold)) {
    for (std::size_t t = begin; t < end; ++t) {
      up(i, t) = up(j, t) = 1;
      ++links[t];
    }
  }
  const Spins spins = locking.spins(0, usual_threshold);
  EXPECT_TRUE(spins.up == up);
  for (std::size_t t = 0; t < 5000; ++t) ASSERT_EQ(spins.inside[t], t >= 80 && t < 4920) << t;

  const LinkTrace trace = locking.trace_links(0, usual_threshold);
  EXPECT_EQ(trace.links, links);
  const Matrix<double> plain = reference::locking(data, 20, {});
  const Matrix<std::uint8_t> linked = links_of(locking.link_episodes(0, usual_threshold), data);
  std::int64_t changes = 0;
  for (std::size_t t = 1; t < 5000; ++t) {
    ASSERT_EQ(trace.usable[t],
              std::ranges::count_if(plain.column(t), [](double x) { return x >= 0; }));
    for (std::size_t pair = 0; pair < plain.rows(); ++pair) {
      changes += plain(pair, t - 1) + plain(pair, t) >= 0 && linked(pair, t - 1) != linked(pair, t);
    }
  }
  EXPECT_EQ(trace.changes, changes);
}

TEST(Locking, IdenticalChannelsAreOneUnbrokenEpisode) {
  Matrix<double> data = white_noise(2, 30'000);
  std::ranges::copy(data.row(0), data.row(1).begin());
  Locking locking(data, {.periods = {2, 10, longest_usable_period(30'000, 8)}});
  EXPECT_EQ(locking.link_episodes(1, 0.999), (std::vector<LinkEpisode>{{0, 1, 40, 29'960}}));
  for (std::size_t period = 0; period < 3; ++period) {
    EXPECT_EQ(locking.trace_links(period, 0.99).changes, 0) << period;
    EXPECT_EQ(link_rate(locking.count_links(period, 0.99)), 1) << period;
  }
}

TEST(Locking, ConstantChannelsHaveNoLinks) {
  const Matrix<double> data(2, 2000, 0.1);
  Locking locking(data, {.periods = {10, 100}});
  EXPECT_EQ(locking.count_links(0, 0.01).links, 0);
  EXPECT_TRUE(locking.link_episodes(1, 0.01).empty());
}

TEST(Locking, StuckSensorsHaveNoLinks) {
  const LockingSettings settings{.periods = geometric_grid(5, 40, 1.05)};
  for (const double stuck : {0.7, 3.0, 1000.0}) {
    Matrix<double> data = white_noise(2, 8000);
    for (std::size_t channel = 0; channel < 2; ++channel) {
      std::fill(&data(channel, 3500), &data(channel, 4500), stuck);
    }
    testing::on_every_target([&] {
      Locking locking(data, settings);
      for (std::size_t k = 0; k < settings.periods.size(); ++k) {
        EXPECT_EQ(locking.spins(k, 0.8).up(0, 4000), 0) << stuck << " " << settings.periods[k];
      }
    });
  }
}

TEST(Locking, AMissingThresholdGivesNoLinks) {
  const Matrix<double> data = white_noise(3, 2000);
  Locking locking(data, {.periods = {10}});
  EXPECT_EQ(locking.count_links(0, missing).links, 0);
  EXPECT_TRUE(locking.link_episodes(0, missing).empty());
}

TEST(Locking, ASharedSwellDoesNotLockFasterPeriods) {
  Matrix<double> data = white_noise(8, 12'000);
  const LockingSettings settings{.periods = {10, 13.9, 30}};
  Locking quiet(data, settings);
  for (std::size_t k = 0; k < data.flat().size(); ++k) {
    data.flat()[k] += 1000 * std::sin(2 * std::numbers::pi * k / 1000);
  }
  Locking swollen(data, settings);
  // Away from the ends, where the swell meets the padding.
  const auto inner_links = [](const LinkTrace& trace) {
    return std::accumulate(trace.links.begin() + 500, trace.links.end() - 500, 0.0);
  };
  for (std::size_t k = 0; k < 3; ++k) {
    const double expected = inner_links(quiet.trace_links(k, usual_threshold));
    EXPECT_NEAR(inner_links(swollen.trace_links(k, usual_threshold)), expected, 0.05 * expected);
  }
}

TEST(Locking, AResultDoesNotDependOnWhatWasLoadedBefore) {
  const Matrix<double> data = counts(SyntheticKind::nights, 3, 3000);
  Locking locking(data, {.periods = {10, 50}});
  const std::vector<LinkEpisode> first = locking.link_episodes(1, 0.7);
  std::vector<double> other(3000, 7);
  other[0] = 1e6;
  other[1500] = missing;
  for (std::size_t channel = 0; channel < 3; ++channel) locking.load_channel(channel, other);
  EXPECT_NE(locking.link_episodes(1, 0.7), first);
  locking.load(data);
  EXPECT_EQ(locking.link_episodes(1, 0.7), first);
}

TEST(Locking, RefusesUnusablePeriods) {
  const Matrix<double> data = white_noise(2, 801);
  EXPECT_REFUSED(Locking(data, {.periods = {10, 101}}), "longest usable period is 100 samples");
  EXPECT_REFUSED(Locking(data, {.periods = {1.5}}), "shortest usable period is 2");
}

TEST(Locking, MemoryDoesNotGrowWithThePairs) {
  const LockingSettings settings{.periods = {10, 180}};
  EXPECT_LT(Locking::bytes_needed(448, 24'480, settings), 100e6);
}

TEST(Locking, HandsOutTheWaveletsCoefficientsAwayFromEndsAndGaps) {
  Matrix<double> data = white_noise(2, 6001);
  std::fill(&data(1, 1000), &data(1, 1040), missing);
  data(0, 2000) = missing;
  Locking locking(data, {.periods = {20}, .segment_starts = {4000}});
  const PhaseSamples coefficients = locking.coefficients(0, 4);
  const PhaseSamples phasors = locking.phasors(0, 4);
  EXPECT_NEAR(phasors.step, 5, 0.1);
  ASSERT_GE(phasors.points() * phasors.step, 6001);
  for (std::size_t c = 0; c < 2; ++c) {
    const auto plain = morlet_transform(data.row(c), 20);
    std::vector<double> observed(data.row(c).begin(), data.row(c).end());
    std::erase_if(observed, is_missing);
    const double deviation = standard_deviation(observed);
    const auto is_known = [c](std::size_t t) {
      return t >= 30 && t < 5971 && (t < 3970 || t >= 4030) && (c == 0 || t < 970 || t >= 1070);
    };
    for (std::size_t k = 0; k < phasors.points(); ++k) {
      const double time = k * phasors.step;
      const auto t = static_cast<std::size_t>(time);
      const std::complex<double> z = coefficients.values(c, k);
      const std::complex<double> unit = phasors.values(c, k);
      if (is_known(t) == is_known(t + 1)) {
        ASSERT_EQ(z != 0.0, is_known(t)) << c << " " << time;
      }
      ASSERT_EQ(unit == 0.0, z == 0.0);
      if (z == 0.0) continue;
      // At this period, times are rounded to half a sample, over which the envelope is straight.
      const double part = std::round(2 * (time - t)) / 2;
      const double turn = 2 * std::numbers::pi / 20;
      const std::complex<double> expected =
          (1 - part) * plain[t] * std::polar(1.0, turn * part) +
          part * plain[t + 1] * std::polar(1.0, turn * (part - 1));
      // The envelope bends by about 0.12 / 20^2 a sample, of which a chord misses an eighth.
      ASSERT_LT(std::abs(z * deviation - expected), 3e-4) << c << " " << time;
      if (std::abs(z) > 0.01) {
        ASSERT_LT(std::abs(unit - z / std::abs(z)), 1e-3) << c << " " << time;
      }
    }
  }
}

TEST(Locking, TheLaggedMeasureIsThePlainCiPLV) {
  constexpr std::size_t samples = 3001;
  Matrix<double> data = white_noise(3, samples);
  std::ranges::copy(data.row(0), data.row(2).begin());
  const auto a = reference::morlet(data.row(0), 20, 1, 4096);
  const auto b = reference::morlet(data.row(1), 20, 1, 4096);
  testing::on_every_target([&] {
    Matrix<float> found(9, samples);
    Locking(data, {.periods = {20}, .measure = Measure::lagged}).measure(0, found.flat());
    for (std::size_t t = 80; t + 80 < samples; t += 7) {
      reference::Complex m;
      for (std::size_t u = t - 80; u <= t + 80; ++u) {
        m += std::polar(u == t - 80 || u == t + 80 ? 0.5 : 1, std::arg(a[u] / b[u])) / 160.0;
      }
      const double rest = 1 - m.real() * m.real();
      // m errs by 1/32, as in expect_plain_links, and the measure's slope is under 1 / rest.
      ASSERT_NEAR(found(1, t), std::abs(m.imag()) / std::sqrt(rest), 1 / (32 * rest)) << t;
      ASSERT_NEAR(found(2, t), 0, 1e-3) << t;
    }
  });
}

TEST(Locking, NoUsableWindowSpansTheStartOfASegment) {
  const Matrix<double> data = white_noise(2, 3000);
  Locking locking(data, {.periods = {10}, .segment_starts = {1, 1000, 1001, 2999}});
  const Spins spins = locking.spins(0, usual_threshold);
  const LinkTrace trace = locking.trace_links(0, usual_threshold);
  for (std::size_t t = 0; t < 3000; ++t) {
    const bool inside = (t >= 41 && t < 960) || (t >= 1041 && t < 2959);
    ASSERT_EQ(spins.inside[t], inside) << t;
    ASSERT_EQ(trace.usable[t], inside) << t;
  }
}

TEST(Activity, FollowsTheMovingMean) {
  const Matrix<double> data = counts(SyntheticKind::trend, 4, 7001);
  for (const double window : {1.0, 30.0, 45.0, 2000.0, 7001.0}) {
    const LockingSettings settings{.periods = {10}, .activity_window = window};
    for (std::size_t channel = 0; channel < 4; ++channel) {
      const std::vector<bool> plain = reference::active(data.row(channel), settings);
      testing::on_every_target([&] {
        const Matrix<std::uint8_t> active = Locking(data, settings).activity();
        EXPECT_TRUE(std::ranges::equal(active.row(channel), plain)) << window;
      });
    }
  }
}

TEST(Activity, SignedDataIsActiveWhereItIsObserved) {
  Matrix<double> data = counts(SyntheticKind::nights, 1, 3000);
  data(0, 0) = -1;
  data(0, 700) = missing;
  const Matrix<std::uint8_t> active = Locking(data, {.periods = {10}}).activity();
  EXPECT_EQ(std::ranges::count(active.flat(), 1), 2999);
  EXPECT_EQ(active(0, 700), 0);
}

TEST(Activity, ALongGapIsLikeAnEndOfTheRecord) {
  Matrix<double> data = white_noise(2, 3000);
  std::fill(&data(0, 1000), &data(0, 1020), missing);
  Locking locking(data, {.periods = {10, 30}});
  const auto unusable = [&](std::size_t period) {
    const std::vector<std::uint32_t> usable = locking.trace_links(period, usual_threshold).usable;
    return std::count(usable.begin() + 500, usable.end() - 500, 0);
  };
  EXPECT_EQ(unusable(0), 40 + 20 + 40);
  EXPECT_EQ(unusable(1), 20);
}

}  // namespace
}  // namespace crowdspin::signal
