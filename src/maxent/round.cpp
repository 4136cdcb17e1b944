#include "maxent/round.hpp"

#include <Eigen/Cholesky>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/team.hpp"
#include "maxent/mixture.hpp"
#include "maxent/pattern_sums.hpp"

namespace crowdspin::maxent {
namespace {

struct LadderSums {
  Moments sums;
  double weight = 0;
  Patterns kept;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(sums, weight, kept);
  }
};

/// The sums of the moments over weighted states. A spin's mean m_i while the others are held stands
/// for the spin (Callen 1963), so a rare flip counts by its probability whether or not it was drawn.
/// A pair is taken about the spins' `centres` c, as (m_i - c_i)(s_j - c_j). That has no noise at all
/// for independent spins, and little for rare ones.
Moments conditional_sums(const LocalFields& local, const Patterns& drawn,
                         std::span<const double> centres) {
  const auto weighted_means = [&](std::size_t index, const double* signs, double* row) {
    local.conditional_means(drawn.state(index), signs, row);
    const double weight = drawn.counts()[index];
    for (double& mean : std::span(row, local.width())) mean *= weight;
    return PatternValue{};
  };
  Moments sums = sum_over_patterns(drawn, 0.5, weighted_means).sums;
  const std::size_t spins = centres.size();
  std::vector<double> gaps(spins, drawn.samples());  // The sums of m_i - s_i.
  add_scaled(gaps, 1, sums);
  for (std::size_t p = 0; p < drawn.size(); ++p) {
    for_each_up(drawn.state(p), [&](std::size_t spin) { gaps[spin] -= 2 * drawn.counts()[p]; });
  }
  for (std::size_t i = 1, pair = spins; i < spins; ++i) {
    for (std::size_t j = 0; j < i; ++j, ++pair) {
      sums[pair] += (centres[i] * gaps[j] + centres[j] * gaps[i]) / 2;
    }
  }
  return sums;
}

/// The means of the spins and of the pairs fix the mean and the variance of the number of up spins,
/// and are less noisy than its histogram. This tilts the histogram to agree, since a step would
/// take any disagreement for a gain that costs nothing.
void reconcile_up_counts(Moments& moments, std::size_t spins) {
  const std::span shares = std::span(moments).subspan(parameter_count(spins));
  if (shares.empty()) return;
  const auto n = static_cast<double>(spins);
  const double* pairs = moments.data() + spins;
  const double mean = std::reduce(pairs - spins, pairs);
  const double square = n + 2 * std::reduce(pairs, pairs + parameter_count(spins) - spins);
  const auto powers = [&](std::size_t up) {
    const double excess = 2 * static_cast<double>(up) - n - mean;
    return Eigen::Vector3d(1, excess, excess * excess);
  };
  Eigen::Matrix3d products = 1e-12 * Eigen::Matrix3d::Identity();
  for (std::size_t up = 0; up <= spins; ++up) {
    products += shares[up] * powers(up) * powers(up).transpose();
  }
  const Eigen::Vector3d tilt =
      products.ldlt().solve(Eigen::Vector3d(1, 0, square - mean * mean) - products.col(0));
  for (std::size_t up = 0; up <= spins; ++up) shares[up] *= 1 + tilt.dot(powers(up));
}

}  // namespace

Spread tilted_spread(std::span<const double> values, std::span<const double> counts, double tilt) {
  const double highest = std::ranges::max(values);
  double weights = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t p = 0; p < values.size(); ++p) {
    const double value = values[p] - highest;
    const double weight = counts[p] * std::exp(tilt * value);
    weights += weight;
    sum += weight * value;
    squares += weight * value * value;
  }
  return {highest + sum / weights, squares / weights - std::pow(sum / weights, 2)};
}

Round::Round(std::size_t spins, const Moments& target, double samples, std::size_t batches)
    : batches_(batches),
      centres_(target.begin(), target.begin() + spins),
      samples_(samples),
      sums_(ModelSampler::ladders, target.size()),
      weights_(ModelSampler::ladders),
      states_(spins) {}

bool Round::advance(const Model& model, ModelSampler& sampler) {
  // A chain takes at least 64 sweeps to cross the ladder.
  const std::size_t settling = std::max<std::size_t>(batches_ / 4, 4);
  const std::size_t slice = std::clamp<std::size_t>(200'000 / (model.spins * model.spins), 1, 16);
  if (settled_ == 0) sampler.begin(model);
  if (settled_ < settling) {
    const std::size_t count = std::min(slice, settling - settled_);
    sampler.sweep(SamplerModel(model), 2 * ModelSampler::records * count);
    settled_ += count;
  } else {
    add_batches(model, sampler, std::min(slice, batches_ - drawn_));
  }
  return drawn_ < batches_;
}

void Round::add_batches(const Model& model, ModelSampler& sampler, std::size_t count) {
  const std::vector<ModelSampler::Records> records = sampler.draw(SamplerModel(model), count);
  const LocalFields local(model);
  const double kept = 4 * static_cast<double>(mixture_size(model.spins) * count) /
                      static_cast<double>(batches_ * records.size());
  const std::vector<LadderSums> parts = share_out(records.size(), [&](std::size_t ladder) {
    const Patterns drawn = sampler.weigh(records[ladder], 1 / samples_);
    LadderSums part{conditional_sums(local, drawn, centres_), drawn.samples(), thinned(drawn, kept)};
    if (model.has_potential()) append(part.sums, drawn.up_counts());
    return part;
  });
  for (std::size_t ladder = 0; ladder < parts.size(); ++ladder) {
    const LadderSums& part = parts[ladder];
    add_scaled(sums_.row(ladder), 1, part.sums);
    weights_[ladder] += part.weight;
    for (std::size_t p = 0; p < part.kept.size(); ++p) {
      states_.add(part.kept.state(p), part.kept.counts()[p]);
    }
  }
  drawn_ += count;
}

Moments Round::moments() const {
  const double weight = std::reduce(weights_.begin(), weights_.end());
  Moments mean(sums_.columns());
  for (std::size_t ladder = 0; ladder < sums_.rows(); ++ladder) {
    add_scaled(mean, 1 / weight, sums_.row(ladder));
  }
  reconcile_up_counts(mean, states_.spins());
  return mean;
}

Moments Round::moments_of_ladder(std::size_t ladder) const {
  Moments mean(sums_.columns());
  add_scaled(mean, 1 / weights_[ladder], sums_.row(ladder));
  return mean;
}

double Round::largest_heat_capacity(const Model& model) const {
  const std::vector<double> energies = pattern_energies(model, states_);
  double largest = 0;
  for (const double coldness : linear_grid(ModelSampler::least_coldness, 1, 0.05)) {
    const double variance = tilted_spread(energies, states_.counts(), 1 - coldness).variance;
    largest = std::max(largest, coldness * coldness * variance);
  }
  return largest;
}

}  // namespace crowdspin::maxent
