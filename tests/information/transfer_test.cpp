#include "crowdspin/information/transfer.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <set>
#include <numeric>

#include "crowdspin/information/rotations.hpp"
#include "support/targets.hpp"

namespace crowdspin::information {
namespace {

/// The definition, term by term.
double plain_transfer(const Symbols& x, const Symbols& y, long lag, const Embedding& embedding) {
  using Word = std::vector<int>;
  const auto segment = [&](long t) {
    return std::ranges::upper_bound(embedding.boundaries, static_cast<std::size_t>(t));
  };
  std::map<std::array<Word, 3>, double> counts;
  std::vector<std::array<Word, 3>> terms;
  for (long t = 0; t + lag < std::ssize(y.values); ++t) {
    bool usable = true;
    const auto word = [&](const Symbols& symbols, long last, std::size_t length) {
      Word result;
      for (long at = last; result.size() < length; --at) {
        usable = usable && at >= 0 && segment(at) == segment(t) && symbols.values[at] != no_symbol;
        result.push_back(usable ? symbols.values[at] : 0);
      }
      return result;
    };
    const Word future = word(y, t + lag, 1);
    const Word past = word(y, embedding.recent_past ? t + lag - 1 : t, embedding.history);
    const Word source = word(x, t, embedding.source_history);
    if (!usable) continue;
    terms.push_back({future, past, source});
    for (const Word& f : {future, Word()}) {
      for (const Word& s : {source, Word()}) ++counts[{f, past, s}];
    }
  }
  double sum = 0;
  for (const auto& [f, p, s] : terms) {
    sum += std::log2(counts[{f, p, s}] / counts[{Word(), p, s}] /
                     (counts[{f, p, Word()}] / counts[{Word(), p, Word()}]));
  }
  return terms.empty() ? 0 : sum / static_cast<double>(terms.size());
}

std::vector<double> transfer_entropy(const Symbols& source, const Symbols& target,
                                     std::span<const std::size_t> lags) {
  const Embedding embedding;
  const Matrix<double> entropies =
      TransferSources({&source, 1}, {&target, 1}, lags.size(), embedding).entropies(target, lags);
  return {entropies.flat().begin(), entropies.flat().end()};
}

Symbols random_symbols(std::size_t times, std::size_t classes, double gaps, Random& random) {
  Symbols symbols{std::vector<std::uint8_t>(times), classes};
  for (auto& value : symbols.values)
    value = random.uniform() < gaps ? no_symbol : random.below(classes);
  return symbols;
}

TEST(Transfer, MatchesTheDefinition) {
  Random random;
  for (std::size_t trial = 0; trial < 80; ++trial) {
    const std::size_t times = trial % 4 == 0 ? 512 * (1 + trial / 40) : 1 + random.below(1200);
    Embedding embedding{1 + random.below(3), 1 + random.below(2), trial % 3 == 0, {}};
    if (trial % 5 == 0 && times > 70) embedding.boundaries = {3, 64, 70};
    const std::vector<Symbols> channels{
        random_symbols(times, 2 + random.below(5), trial % 2 == 0 ? 0 : 0.05, random),
        random_symbols(times, 2 + random.below(5), trial % 7 < 4 ? 0 : 0.05, random)};
    const std::vector<std::size_t> lags{1, 2, 64, 65 + random.below(600)};
    std::vector<double> expected(16);
    for (std::size_t i = 0; i < 4; ++i) {
      expected[4 + i] = plain_transfer(channels[0], channels[1], lags[i], embedding);
      expected[8 + i] = plain_transfer(channels[1], channels[0], lags[i], embedding);
    }
    const std::vector<double> first = transfer_entropies(channels, channels, lags, embedding);
    EXPECT_THAT(first, ::testing::Pointwise(::testing::DoubleNear(1e-11), expected)) << trial;
    testing::on_every_target(
        [&] { EXPECT_EQ(transfer_entropies(channels, channels, lags, embedding), first); });
  }
}

// One lag at a time is counted on planes or in a histogram, as the test above checks.
TEST(Transfer, ManyLagsAtOnceGiveTheSameBits) {
  Random random;
  for (std::size_t trial = 0; trial < 24; ++trial) {
    const std::size_t times = trial % 4 == 0 ? 17'000 : 1 + random.below(1500);
    Embedding embedding{1 + random.below(3), 1 + random.below(2), trial % 3 == 0, {}};
    if (trial % 5 < 2 && times > 70) embedding.boundaries = {3, 64, 70, times - 1};
    if (trial % 8 == 0) embedding.boundaries = {512, 8192, 8200};
    std::vector<Symbols> channels;
    for (const double gaps : {0.0, 0.05, 0.0}) {
      channels.push_back(
          random_symbols(times, 2 + random.below(trial % 6 == 1 ? 7 : 4), gaps, random));
    }
    std::fill_n(channels[2].values.begin(), times / 2, 1);
    std::vector<std::size_t> lags = default_lags(2000);
    if (trial % 7 < 3) {
      lags.resize(140);
      std::iota(lags.begin(), lags.end(), 1 + trial % 2);
    }
    std::vector<double> expected(9 * lags.size());
    for (std::size_t i = 0; i < lags.size(); ++i) {
      const auto one = transfer_entropies(channels, channels, {&lags[i], 1}, embedding);
      for (std::size_t pair = 0; pair < 9; ++pair) expected[pair * lags.size() + i] = one[pair];
    }
    testing::on_every_target([&] {
      EXPECT_EQ(transfer_entropies(channels, channels, lags, embedding), expected) << trial;
    });
  }
}

TEST(Transfer, CountsBeyondTheTableOfLogarithms) {
  Symbols source{{}, 2};
  Symbols target{{}, 2};
  for (std::size_t t = 0; t < 400'001; ++t) {
    source.values.push_back((t + 1) / 2 % 2);
    target.values.push_back(t / 2 % 2);
  }
  EXPECT_NEAR(transfer_entropy(source, target, default_lags(1))[0], 1, 1e-12);
}

TEST(Transfer, AConstantSourceGivesExactlyZero) {
  Random random;
  for (const std::size_t classes : {1, 3}) {
    const Symbols constant{std::vector<std::uint8_t>(5000), classes};
    EXPECT_THAT(transfer_entropy(constant, random_symbols(5000, 3, 0, random), default_lags()),
                ::testing::Each(0));
  }
}

TEST(Transfer, DefaultLagsAreThePapers) {
  EXPECT_THAT(default_lags(16), ::testing::ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 13, 16));
  EXPECT_EQ(default_lags().back(), 512);
}

TEST(Transfer, ShiftsRotateEachSegmentBeyondTheLags) {
  Symbols ramp{{}, 250};
  for (int t = 0; t < 250; ++t) ramp.values.push_back(t);
  std::set<int> delays;
  for (std::size_t seed = 0; seed < 3000; ++seed) {
    const auto values =
        shifted_sources({&ramp, 1}, 3, RandomKey(seed), std::array<std::size_t, 1>{200})[0].values;
    delays.insert(200 - values[0]);
    for (int t = 0; t < 250; ++t) {
      ASSERT_EQ(values[t], t < 200 ? (values[0] + t) % 200 : 200 + (values[200] + t) % 50);
    }
  }
  // With a lag of 1 to 3 added, none comes within 3 samples of no delay.
  EXPECT_EQ(*delays.begin(), 4);
  EXPECT_EQ(*delays.rbegin(), 193);
}

TEST(Transfer, ShiftsByWholeCyclesKeepEachSamplesPlace) {
  Symbols ramp{{}, 250};
  for (int t = 0; t < 247; ++t) ramp.values.push_back(t);
  for (std::size_t seed = 0; seed < 100; ++seed) {
    const auto values = shifted_sources({&ramp, 1}, 3, RandomKey(seed), {}, 24)[0].values;
    for (int t = 0; t < 247; ++t) ASSERT_TRUE(values[t] != t && values[t] % 24 == t % 24);
  }
}

TEST(Transfer, TheHistoryIsThatOfTheChain) {
  Random random;
  for (const std::size_t order : {1, 2, 3}) {
    Symbols chain{std::vector<std::uint8_t>(3000), 2};
    for (std::size_t t = order; t < chain.values.size(); ++t) {
      chain.values[t] = chain.values[t - order] ^ static_cast<int>(random.uniform() < 0.3);
    }
    EXPECT_EQ(markov_order(chain, 8, {}), order);
  }
}

}  // namespace
}  // namespace crowdspin::information
