#include "crowdspin/maxent/checks.hpp"

#include <bit>
#include <set>

#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"
#include "maxent/exact_moments.hpp"
#include "maxent/method.hpp"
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

/// `mean_of` gives the mean of the product of one, two or three spins.
template <class Mean>
double connected(const Triplet& triplet, const Mean& mean_of) {
  const auto [i, j, k] = triplet;
  const double a = mean_of(i);
  const double b = mean_of(j);
  const double c = mean_of(k);
  return mean_of(i, j, k) - a * mean_of(j, k) - b * mean_of(i, k) - c * mean_of(i, j) +
         2 * a * b * c;
}

/// The means of products of spins, from a bit plane over the patterns for each spin and for each
/// binary digit of the counts.
class Products {
 public:
  explicit Products(const Patterns& patterns)
      : samples_(patterns.samples()), up_(patterns.spins(), words_for(patterns.size())) {
    const auto largest = static_cast<std::uint64_t>(largest_magnitude(patterns.counts()));
    digits_ = Matrix<std::uint64_t>(up_.columns(), std::bit_width(largest));
    used_digits_.resize(up_.columns());
    for (std::size_t p = 0; p < patterns.size(); ++p) {
      const auto count = static_cast<std::uint64_t>(patterns.counts()[p]);
      for_each_up(patterns.state(p), [&](std::size_t spin) { flip(up_.row(spin), p); });
      for_each_up(State(&count, 1), [&](std::size_t digit) {
        flip({&digits_(p / 64, digit), 1}, p % 64);
      });
      used_digits_[p / 64] |= count;
    }
  }

  template <class... Spin>
  double operator()(Spin... spins) const {
    std::uint64_t odd_count = 0;
    for (std::size_t word = 0; word < up_.columns(); ++word) {
      const std::uint64_t odd = (up_(spins, word) ^ ...);
      for_each_up(State(&used_digits_[word], 1), [&](std::size_t digit) {
        odd_count += static_cast<std::uint64_t>(std::popcount(odd & digits_(word, digit))) << digit;
      });
    }
    const double mean = 2 * static_cast<double>(odd_count) / samples_ - 1;
    return sizeof...(spins) % 2 == 1 ? mean : -mean;
  }

 private:
  double samples_;
  Matrix<std::uint64_t> up_;
  Matrix<std::uint64_t> digits_;
  std::vector<std::uint64_t> used_digits_;
};

Predictions observe(const Patterns& patterns, std::span<const Triplet> triplets, double samples) {
  Predictions result{{}, std::vector<double>(patterns.spins() + 1), {}};
  std::vector<double> shares(patterns.size());
  for (std::size_t p = 0; p < patterns.size(); ++p) {
    shares[p] = patterns.counts()[p] / patterns.samples();
    result.up_count[count_up(patterns.state(p))] += shares[p];
  }
  result.zipf = zipf_of(std::move(shares), std::min(samples, patterns.samples()));
  const Products products(patterns);
  for (const Triplet& triplet : triplets) result.triplets.push_back(connected(triplet, products));
  return result;
}

}  // namespace

Zipf zipf_of(const Patterns& patterns) { return observe(patterns, {}, patterns.samples()).zipf; }

double multi_information_ratio(const Model& model, const Patterns& patterns) {
  if (model.spins > max_exact_spins || patterns.size() == 0) return missing;
  const Moments moments = moments_of(patterns, model.has_potential());
  double independent = 0;
  for (std::size_t i = 0; i < model.spins; ++i) {
    for (const double p : {(1 + moments[i]) / 2, (1 - moments[i]) / 2}) {
      if (p > 0) independent -= p * std::log(p);
    }
  }
  const double pairwise = exact_moments(model).log_partition - dot(model.parameters, moments);
  const double multi_information = independent - patterns.entropy();
  const bool defined = multi_information > 1e-12 && pairwise < independent + 1e-9;
  return defined ? (independent - pairwise) / multi_information : missing;
}

Checker::Checker(const Model& model, const Patterns& patterns, const RandomKey& key)
    : model_(model), patterns_(patterns) {
  checks_.triplets = choose_triplets(model.spins, key.child("triplets"));
  if (model.spins > max_exact_spins) survey_.emplace(model, 300'000, 200'000, key.child("sample"));
}

bool Checker::advance() {
  const std::size_t slice = slices_++;
  if (slice == 0) checks_.data = observe(patterns_, checks_.triplets, patterns_.samples());
  if (survey_) return sample_states();
  if (slice > 0) return enumerate_states(slice - 1);
  predict_triplets();
  return true;
}

void Checker::predict_triplets() {
  const ExactMoments moments = exact_moments(model_);
  log_partition_ = moments.log_partition;
  for (const Triplet& triplet : checks_.triplets) {
    checks_.model.triplets.push_back(connected(triplet, [&](auto... spins) {
      return moments.values[moment_index(model_.spins, ((1U << spins) | ...))];
    }));
  }
}

bool Checker::enumerate_states(std::size_t slice) {
  const StateBlocks states(model_);
  const std::size_t count = std::min<std::size_t>(states.chunks(), 32);
  const double least_shown = 0.1 / std::max(patterns_.samples(), 1000.0);
  Matrix<double> up_counts(count, 64);
  std::vector<std::vector<double>> likely(count);
  const auto tally = [&](std::size_t chunk, std::uint64_t state, std::span<double> exponents) {
    for (const double exponent : exponents) {
      const double probability = std::exp(exponent - log_partition_);
      up_counts(chunk % count, std::popcount(state++)) += probability;
      if (probability >= least_shown) likely[chunk % count].push_back(probability);
    }
  };
  states.visit(tally, slice * count, count);
  checks_.model.up_count.resize(model_.spins + 1);
  for (std::size_t chunk = 0; chunk < count; ++chunk) {
    add_scaled(checks_.model.up_count, 1, up_counts.row(chunk));
    likely_.insert(likely_.end(), likely[chunk].begin(), likely[chunk].end());
  }
  if ((slice + 1) * count < states.chunks()) return true;
  checks_.model.zipf = zipf_of(std::move(likely_), patterns_.samples());
  return false;
}

bool Checker::sample_states() {
  if (survey_->advance()) return true;
  checks_.model =
      observe(survey_->result().draws.patterns(), checks_.triplets, patterns_.samples());
  checks_.model.up_count = survey_->result().up_count;
  return false;
}

Checks check_model(const Model& model, const Patterns& patterns, const RandomKey& key) {
  Checker checker(model, patterns, key);
  while (checker.advance()) {
  }
  return checker.result();
}

}  // namespace crowdspin::maxent
