#include "crowdspin/maxent/checks.hpp"

#include <bit>
#include <set>

#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"
#include "maxent/exact_moments.hpp"
#include "maxent/method.hpp"
#include "maxent/model_sample.hpp"
#include "maxent/state_blocks.hpp"

namespace crowdspin::maxent {
namespace {

std::vector<Triplet> choose_triplets(std::size_t spins, const RandomKey& key) {
  constexpr std::size_t most = 2000;
  const std::size_t all = spins < 3 ? 0 : spins * (spins - 1) * (spins - 2) / 6;
  Random random(key);
  std::set<Triplet> triplets;
  while (triplets.size() < std::min(all, most)) {
    Triplet drawn{random.below(spins), random.below(spins), random.below(spins)};
    std::ranges::sort(drawn);
    if (drawn[0] != drawn[1] && drawn[1] != drawn[2]) triplets.insert(drawn);
  }
  return {triplets.begin(), triplets.end()};
}

Zipf zipf_of(std::vector<double> probabilities, double samples) {
  std::ranges::sort(probabilities, std::greater());
  Zipf zipf;
  std::vector<double> log_rank;
  std::vector<double> log_probability;
  for (std::size_t rank = 1; rank <= probabilities.size(); rank += 1 + rank / 12) {
    const double probability = probabilities[rank - 1];
    zipf.rank.push_back(static_cast<double>(rank));
    zipf.probability.push_back(probability);
    if (probability * samples < 2 - 1e-9) continue;
    log_rank.push_back(std::log(rank));
    log_probability.push_back(std::log(probability));
  }
  zipf.slope = log_rank.size() < 3 ? missing : fit_line(log_rank, log_probability).slope;
  return zipf;
}

double connected(double product, const Triplet& triplet, std::size_t spins,
                 std::span<const double> m) {
  const auto [i, j, k] = triplet;
  return product - m[i] * m[pair_index(spins, j, k)] - m[j] * m[pair_index(spins, i, k)] -
         m[k] * m[pair_index(spins, i, j)] + 2 * m[i] * m[j] * m[k];
}

/// The mean of s_i s_j s_k, from a bit plane over the patterns for each spin and each binary digit
/// of the counts.
std::vector<double> triplet_products(const Patterns& patterns, std::span<const Triplet> triplets) {
  const std::size_t words = words_for(patterns.size());
  Matrix<std::uint64_t> up(patterns.spins(), words);
  Matrix<std::uint64_t> digits(words, 64);
  std::vector<std::uint64_t> used_digits(words);
  for (std::size_t p = 0; p < patterns.size(); ++p) {
    const auto count = static_cast<std::uint64_t>(patterns.counts()[p]);
    for_each_up(patterns.state(p), [&](std::size_t spin) { flip(up.row(spin), p); });
    for_each_up(State(&count, 1), [&](std::size_t digit) {
      flip({&digits(p / 64, digit), 1}, p % 64);
    });
    used_digits[p / 64] |= count;
  }
  std::vector<double> products;
  for (const auto& [i, j, k] : triplets) {
    std::uint64_t positive = 0;
    for (std::size_t word = 0; word < words; ++word) {
      const std::uint64_t odd = up(i, word) ^ up(j, word) ^ up(k, word);
      for_each_up(State(&used_digits[word], 1), [&](std::size_t digit) {
        positive += std::uint64_t(std::popcount(odd & digits(word, digit))) << digit;
      });
    }
    products.push_back(2 * static_cast<double>(positive) / patterns.samples() - 1);
  }
  return products;
}

Predictions observe(const Patterns& patterns, std::span<const Triplet> triplets, double samples) {
  Predictions result{
      {}, std::vector<double>(patterns.spins() + 1), triplet_products(patterns, triplets)};
  std::vector<double> shares(patterns.size());
  for (std::size_t p = 0; p < patterns.size(); ++p) {
    shares[p] = patterns.counts()[p] / patterns.samples();
    result.up_count[count_up(patterns.state(p))] += shares[p];
  }
  result.zipf = zipf_of(std::move(shares), std::min(samples, patterns.samples()));
  const Moments moments = moments_of(patterns);
  for (std::size_t t = 0; t < triplets.size(); ++t) {
    result.triplets[t] = connected(result.triplets[t], triplets[t], patterns.spins(), moments);
  }
  return result;
}

Predictions predict_exactly(const Model& model, std::span<const Triplet> triplets, double samples) {
  const ExactMoments moments = exact_moments(model);
  const StateBlocks states(model);
  const double least_shown = 0.1 / std::max(samples, 1000.0);
  Matrix<double> up_counts(states.chunks(), 64);
  std::vector<std::vector<double>> likely(states.chunks());
  states.visit([&](std::size_t chunk, std::uint64_t state, std::span<double> exponents) {
    for (const double exponent : exponents) {
      const double probability = std::exp(exponent - moments.log_partition);
      up_counts(chunk, std::popcount(state++)) += probability;
      if (probability >= least_shown) likely[chunk].push_back(probability);
    }
  });
  Predictions result{{}, std::vector<double>(model.spins + 1), {}};
  std::vector<double> shown;
  for (std::size_t chunk = 0; chunk < states.chunks(); ++chunk) {
    add_scaled(result.up_count, 1, up_counts.row(chunk));
    shown.insert(shown.end(), likely[chunk].begin(), likely[chunk].end());
  }
  result.zipf = zipf_of(std::move(shown), samples);
  for (const Triplet& triplet : triplets) {
    const std::uint32_t mask = 1U << triplet[0] | 1U << triplet[1] | 1U << triplet[2];
    result.triplets.push_back(connected(moments.values[moment_index(model.spins, mask)], triplet,
                                        model.spins, std::span(moments.values).subspan(1)));
  }
  return result;
}

Patterns sample_of(const Model& model, const Patterns& data, const RandomKey& key) {
  ChainGroups chains(data, key);
  chains.equilibrate(model, 200);
  Patterns sample(model.spins);
  while (sample.samples() < 200'000) {
    chains.equilibrate(model, 3);
    chains.add_states_to(sample);
  }
  return sample;
}

}  // namespace

double multi_information_ratio(const Model& model, const Patterns& patterns) {
  if (model.spins > max_exact_spins || patterns.size() == 0) return missing;
  const Moments moments = moments_of(patterns);
  double independent = 0;
  for (std::size_t i = 0; i < model.spins; ++i) {
    for (const double p : {(1 + moments[i]) / 2, (1 - moments[i]) / 2}) {
      if (p > 0) independent -= p * std::log(p);
    }
  }
  const double pairwise = exact_moments(model).log_partition - dot(model.parameters, moments);
  const double multi_information = independent - patterns.entropy();
  return multi_information > 1e-12 ? (independent - pairwise) / multi_information : missing;
}

Checks check_model(const Model& model, const Patterns& patterns, const RandomKey& key) {
  const std::vector<Triplet> triplets = choose_triplets(model.spins, key.child("triplets"));
  const double samples = patterns.samples();
  return {triplets, observe(patterns, triplets, samples),
          model.spins <= max_exact_spins
              ? predict_exactly(model, triplets, samples)
              : observe(sample_of(model, patterns, key.child("sample")), triplets, samples)};
}

}  // namespace crowdspin::maxent
