#include "maxent/round.hpp"

#include <Eigen/Cholesky>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/grid.hpp"
#include "crowdspin/core/team.hpp"
#include "maxent/collective.hpp"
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
/// for the spin (Callen 1963), so a rare flip counts by its probability whether or not it was
/// drawn. A pair is taken about the spins' `centres` c, as (m_i - c_i)(s_j - c_j). That has no
/// noise at all for independent spins, and little for rare ones.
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

/// Counts each state by the weight of its stratum. Of those below `least`, a few stand for all.
Patterns weigh(std::size_t spins, std::span<const std::uint64_t> states,
               std::span<const double> weights, double least) {
  Patterns weighted(spins);
  double owed = least / 2;
  for (std::size_t first = 0; first < states.size(); first += words_for(spins)) {
    const State state = states.subspan(first, words_for(spins));
    const double weight = weights[count_up(state)];
    if (weight < least) {
      if ((owed += weight) < least) continue;
      owed -= least;
    }
    weighted.add(state, std::max(weight, least));
  }
  return weighted;
}

std::vector<double> shares_after(std::vector<double> logs, const CollectiveShift& shift) {
  add_scaled(logs, 1, shift.log_weights);
  normalize_logs(logs);
  return each(logs, [](double value) { return std::exp(value); });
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

std::vector<double> Round::begin(Fit& fit, const ModelSampler& sampler) {
  constexpr std::size_t ladders = ModelSampler::ladders;
  const std::size_t spins = fit.model.spins;
  const Strata strata = sampler.strata();
  const std::vector<double> logs = log_shares(strata);
  const CollectiveShift shift(fit, target_, logs);
  add_scaled(fit.model.parameters, 1, shift.parameters);
  const std::vector<double> shares = shares_after(logs, shift);
  state_weights_ = shares;
  for (std::size_t up = 0; up <= spins; ++up) state_weights_[up] /= std::max(strata[up].count, 1.0);

  collective_errors_ = share_out(ladders, [&](std::size_t ladder) {  // A jackknife.
    const std::vector<double> without = shares_after(log_shares(sampler.strata(ladder)), shift);
    std::array<double, 2> error{};
    for (std::size_t up = 0; up <= spins; ++up) {
      add_scaled(error, (ladders - 1) * (shares[up] - without[up]), stratum_means(spins, up));
    }
    return error;
  });
  to_sum_ = sampler.batches();
  sums_ = Matrix<double>(ladders, target_.size());
  weights_.assign(ladders, 0);
  states_ = Patterns(spins);
  return shift.parameters;
}

void Round::advance(const Model& model, const ModelSampler& sampler) {
  const std::size_t count =
      std::min(to_sum_, std::clamp<std::size_t>(1'000'000 / (model.spins * model.spins), 4, 64));
  to_sum_ -= count;
  const LocalFields local(model);
  const auto batches = static_cast<double>(sampler.batches());
  const double kept = 4 * static_cast<double>(mixture_size(model.spins) * count) /
                      (batches * ModelSampler::ladders);
  const double least = 1 / (samples_ * batches * ModelSampler::batch_size);
  const std::vector<LadderSums> parts = share_out(ModelSampler::ladders, [&](std::size_t ladder) {
    const std::span all = sampler.states(ladder);
    const std::size_t batch = all.size() / sampler.batches();
    const Patterns drawn =
        weigh(model.spins, all.subspan(to_sum_ * batch, count * batch), state_weights_, least);
    LadderSums part{conditional_sums(local, drawn, std::span(target_).first(model.spins)),
                    drawn.samples(), thinned(drawn, kept)};
    if (model.has_potential()) append(part.sums, drawn.up_counts());
    return part;
  });
  for (std::size_t ladder = 0; ladder < parts.size(); ++ladder) {
    const LadderSums& part = parts[ladder];
    add_scaled(sums_.row(ladder), 1, part.sums);
    weights_[ladder] += part.weight;
    states_.add_all(part.kept);
  }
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

Moments Round::deviation_of(std::size_t ladder, const Moments& mean) const {
  const std::size_t spins = states_.spins();
  const double weight = std::reduce(weights_.begin(), weights_.end()) / ModelSampler::ladders;
  Moments deviation(mean.size());
  add_scaled(deviation, 1 / weight, sums_.row(ladder));
  add_scaled(deviation, -weights_[ladder] / weight, mean);
  for (std::size_t k = 0; k < parameter_count(spins); ++k) {
    deviation[k] += collective_errors_[ladder][k < spins ? 0 : 1];
  }
  return deviation;
}

double Round::largest_heat_capacity(const Model& model) const {
  const std::vector<double> energies = pattern_energies(model, states_);
  double largest = 0;
  for (const double coldness : linear_grid(0.3, 1, 0.05)) {
    const double variance = tilted_spread(energies, states_.counts(), 1 - coldness).variance;
    largest = std::max(largest, coldness * coldness * variance);
  }
  return largest;
}

}  // namespace crowdspin::maxent
