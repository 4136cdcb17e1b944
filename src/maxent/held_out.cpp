#include "crowdspin/maxent/held_out.hpp"

#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"
#include "maxent/method.hpp"

namespace crowdspin::maxent {
namespace {

/// The mean gain of a richer model over a simpler one, block by block, and its standard error.
std::pair<double, double> gain_over(std::span<const HeldOutScore> scores, std::size_t simpler,
                                    std::size_t richer) {
  std::vector<double> gains = scores[richer].blocks;
  add_scaled(gains, -1, scores[simpler].blocks);
  double error = standard_error(gains);
  for (std::size_t model = simpler + 1; model <= richer; ++model)
    error = std::hypot(error, scores[model].shared_error);
  return {mean(gains), error};
}

}  // namespace

Folds::Folds(const Spins& spins) {
  const std::vector<std::uint32_t> kept = spins.kept();
  const bool is_slow = spins.patterns().samples() < 500 * spins.correlation_time();
  blocks_.assign(count * (is_slow ? 5 : 10), Patterns(spins.spins()));
  for (std::size_t t = 0; t < kept.size(); ++t) {
    blocks_[t * blocks_.size() / kept.size()].add(spins.patterns().state(kept[t]));
  }
}

// The first fold holds out the middle block of each five, and so neither end of the record.
Patterns Folds::gather(std::size_t fold, bool held) const {
  Patterns all(blocks_.front().spins());
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    if ((block % count == (fold + 2) % count) == held) all.add_all(blocks_[block]);
  }
  return all;
}

std::vector<double> Folds::log_likelihoods(std::size_t fold, const Model& model,
                                           double log_partition) const {
  std::vector<double> means;
  for (std::size_t block = (fold + 2) % count; block < blocks_.size(); block += count) {
    const Patterns& held = blocks_[block];
    means.push_back(-dot(pattern_energies(model, held), held.counts()) / held.samples() -
                    log_partition);
  }
  return means;
}

std::pair<Model, double> independent_spins(const Patterns& patterns) {
  Model model{patterns.spins(), moments_of(patterns)};
  std::ranges::fill(std::span(model.parameters).subspan(model.spins), 0);
  double log_partition = 0;
  for (double& field : std::span(model.parameters).first(model.spins)) {
    field = std::atanh(field * patterns.samples() / (patterns.samples() + 1));
    log_partition += std::log(2 * std::cosh(field));
  }
  return {std::move(model), log_partition};
}

ModelChoice choose_model(std::span<const HeldOutScore> scores) {
  ModelChoice choice{{missing}, {missing}};
  const double t = student_quantile(0.975, static_cast<double>(scores[0].blocks.size() - 1));
  for (std::size_t model = 1; model < scores.size(); ++model) {
    const auto [step, step_error] = gain_over(scores, model - 1, model);
    choice.gain.push_back(step);
    choice.gain_error.push_back(step_error);
    const auto [gain, error] = gain_over(scores, choice.chosen, model);
    if (gain > t * error + 1e-9) choice.chosen = model;
  }
  return choice;
}

}  // namespace crowdspin::maxent
