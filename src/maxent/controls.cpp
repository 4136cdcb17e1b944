#include "crowdspin/maxent/controls.hpp"

#include <algorithm>
#include <array>

#include "crowdspin/core/parallel.hpp"

namespace crowdspin::maxent {
namespace {

/// One spin over time, a bit for each sample.
using Train = std::span<std::uint64_t>;

/// [spin, word], with room for a zero after the last sample. Spin i is delayed by `delays[i]`.
Matrix<std::uint64_t> trains_of(const Spins& spins, std::span<const std::size_t> delays) {
  const std::vector<std::uint32_t> kept = spins.kept();
  Matrix<std::uint64_t> trains(spins.spins(), words_for(kept.size() + 1));
  for (std::size_t t = 0; t < kept.size(); ++t) {
    for_each_up(spins.patterns().state(kept[t]), [&](std::size_t spin) {
      const std::size_t later = t + delays[spin];
      flip(trains.row(spin), later < kept.size() ? later : later - kept.size());
    });
  }
  return trains;
}

Spins spins_of_trains(const Matrix<std::uint64_t>& trains, std::size_t samples) {
  Matrix<std::uint64_t> states(samples, words_for(trains.rows()));
  for (std::size_t spin = 0; spin < trains.rows(); ++spin) {
    for_each_up(trains.row(spin), [&](std::size_t t) { flip(states.row(t), spin); });
  }
  return {trains.rows(), states.flat()};
}

/// Calls `visit(word, mask)` for the samples from `first` up to `end`.
template <class Visit>
void for_each_word(std::size_t first, std::size_t end, const Visit& visit) {
  for (std::size_t word = first / 64; 64 * word < end; ++word) {
    const std::uint64_t from =
        64 * word < first ? ~std::uint64_t{0} << (first % 64) : ~std::uint64_t{0};
    visit(word, end - 64 * word < 64 ? from & ((std::uint64_t{1} << (end % 64)) - 1) : from);
  }
}

/// A run of samples in which two spins differ.
struct Stretch {
  std::size_t first;
  std::size_t end;
  std::int64_t lead;  ///< How many more of them the first spin is up in.
};

/// By the size of their leads: 0, 1, up to 3, up to 7, and more.
using Stretches = std::array<std::vector<Stretch>, 5>;

Stretches stretches_between(Train a, Train b) {
  std::vector<std::uint64_t> edges(a.size());
  for (std::uint64_t word = 0, carry = 0; word < a.size(); ++word) {
    const std::uint64_t differ = a[word] ^ b[word];
    edges[word] = differ ^ ((differ << 1) | carry);
    carry = differ >> 63;
  }
  Stretches stretches;
  std::size_t first = 0;
  bool inside = false;
  for_each_up(edges, [&](std::size_t t) {
    inside = !inside;
    if (inside) return void(first = t);
    auto lead = -static_cast<std::int64_t>(t - first);
    for_each_word(first, t, [&](std::size_t word, std::uint64_t mask) {
      lead += 2L * std::popcount(a[word] & mask);
    });
    const std::size_t size = std::bit_width(static_cast<std::uint64_t>(std::abs(lead)));
    stretches[std::min(size, stretches.size() - 1)].push_back({first, t, lead});
  });
  return stretches;
}

/// Deals whole stretches anew, and not single samples. Slow spins so stay slow, and their traded
/// version has as much chance correlation as the data and the shifted spins have.
void trade(Train a, Train b, Random& random) {
  const auto exchange = [&](std::size_t word, std::uint64_t mask) {
    a[word] ^= mask;
    b[word] ^= mask;
  };
  Stretches stretches = stretches_between(a, b);
  for (const Stretch& even : stretches[0]) {
    if (random.below(2) == 0) for_each_word(even.first, even.end, exchange);
  }
  std::int64_t owed = 0;  // Up samples, to the first spin.
  for (std::size_t size = stretches.size() - 1; size > 0; --size) {
    random.shuffle(stretches[size]);
    for (const Stretch& stretch : stretches[size]) owed += std::max<std::int64_t>(stretch.lead, 0);
    for (const auto& [first, end, lead] : stretches[size]) {
      const bool to_first = std::abs(lead) <= 2 * owed;
      if (to_first) owed -= std::abs(lead);
      if (to_first != (lead > 0)) for_each_word(first, end, exchange);
    }
  }
  // What is left over is paid sample by sample, from a random time on.
  for (std::size_t t = random.below(64 * a.size()); owed != 0;
       t = t + 1 < 64 * a.size() ? t + 1 : 0) {
    if (is_up(a, t) == is_up(b, t) || is_up(a, t) == (owed > 0)) continue;
    exchange(t / 64, std::uint64_t{1} << (t % 64));
    owed += owed > 0 ? -1 : 1;
  }
}

}  // namespace

Spins shifted_spins(const Spins& spins, const RandomKey& key) {
  const std::size_t count = spins.spins();
  const double samples = spins.patterns().samples();
  // Each offset has a slot of its own, so that no two spins stay nearly in step.
  Random random(key);
  std::vector<std::size_t> delays = random.choose(count, count);
  for (std::size_t& delay : delays) {
    delay = static_cast<std::size_t>((static_cast<double>(delay) + random.uniform() / 2) * samples /
                                     static_cast<double>(count));
  }
  return spins_of_trains(trains_of(spins, delays), static_cast<std::size_t>(samples));
}

Spins traded_spins(const Spins& spins, const RandomKey& key) {
  constexpr std::size_t rounds = 32;  // Each about halves what a spin has kept of its own times.
  const std::size_t count = spins.spins();
  Matrix<std::uint64_t> trains = trains_of(spins, std::vector<std::size_t>(count));
  for (std::size_t round = 0; round < rounds; ++round) {
    const std::vector<std::size_t> order = Random(key.child(round)).choose(count, count);
    parallel_for(count / 2, [&](std::size_t pair) {
      Random random(key.child(round).child(pair));
      trade(trains.row(order[2 * pair]), trains.row(order[2 * pair + 1]), random);
    });
  }
  return spins_of_trains(trains, static_cast<std::size_t>(spins.patterns().samples()));
}

}  // namespace crowdspin::maxent
