#include "crowdspin/maxent/model_sampler.hpp"

#include <cmath>
#include <numeric>

#include "crowdspin/core/team.hpp"
#include "maxent/state_blocks.hpp"

namespace crowdspin::maxent {
namespace {

constexpr std::size_t rung_count = Chains::count;
constexpr std::size_t cold_rungs = rung_count / 2;

/// 1 / T. The steps are finest near T = 1, where fitted models tend to melt.
const std::array<double, rung_count> coldness = [] {
  std::array<double, rung_count> values;
  values.fill(1);
  for (std::size_t rung = cold_rungs; rung < rung_count; ++rung) {
    const double height = static_cast<double>(rung + 1 - cold_rungs) / (rung_count - cold_rungs);
    values[rung] -= (1 - ModelSampler::least_coldness) * std::pow(height, 1.5);
  }
  return values;
}();

/// A state's probability at T = 1 over the sum of its probabilities on all rungs (Ferrenberg and
/// Swendsen 1989).
double importance_weight(double energy, std::span<const double> log_partitions) {
  std::array<double, rung_count - cold_rungs> hot;
  for (std::size_t rung = cold_rungs; rung < rung_count; ++rung) {
    hot[rung - cold_rungs] = (1 - coldness[rung]) * energy - log_partitions[rung];
  }
  const double scale = std::exp(std::min(exponentiate(hot), 200.0));
  return 1 / (cold_rungs + scale * std::reduce(hot.begin(), hot.end()));
}

}  // namespace

ModelSampler::ModelSampler(const Patterns& data, const RandomKey& key) : spins_(data.spins()) {
  std::vector<double> temperatures(rung_count);
  std::ranges::transform(coldness, temperatures.begin(), [](double beta) { return 1 / beta; });
  for (std::size_t ladder = 0; ladder < ladders; ++ladder) {
    ladders_.emplace_back(spins_, temperatures, key.child(ladder));
    if (ladder % 2 == 0 && data.size() > 0) ladders_.back().start_from(data);
  }
}

void ModelSampler::begin(const Model& model) {
  update_shared(ladders_, [&](std::size_t ladder) { ladders_[ladder].measure_energies(model); });
  energy_sums_.assign(rung_count, 0);
  recorded_ = 0;
}

void ModelSampler::sweep(const SamplerModel& model, std::size_t sweeps) {
  update_shared(ladders_, [&](std::size_t ladder) {
    for (std::size_t done = 0; done < sweeps; ++done) ladders_[ladder].sweep(model);
  });
}

void ModelSampler::add_cold_states(Patterns& patterns) const {
  for (const Ladder& ladder : ladders_) {
    const Matrix<std::uint64_t> states = ladder.states();
    for (std::size_t rung = 0; rung < cold_rungs; ++rung) patterns.add(states.row(rung));
  }
}

std::vector<ModelSampler::Records> ModelSampler::draw(const SamplerModel& model,
                                                      std::size_t batches) {
  std::vector<Records> drawn(ladders);
  const auto draw_ladder = [&](std::size_t index) {
    Ladder& ladder = ladders_[index];
    for (std::size_t record = 0; record < batches * records; ++record) {
      ladder.sweep(model);
      ladder.sweep(model);
      const Matrix<std::uint64_t> states = ladder.states();
      std::ranges::copy(states.flat(), std::back_inserter(drawn[index].states));
      for (std::size_t rung = 0; rung < rung_count; ++rung) {
        drawn[index].energies.push_back(ladder.energy(rung));
      }
    }
  };
  Team::share(
      ladders, draw_ladder, [&](std::size_t index) { return pack(ladders_[index], drawn[index]); },
      [&](std::size_t index, auto bytes) { unpack_into(bytes, ladders_[index], drawn[index]); });
  for (const Records& part : drawn) {
    for (std::size_t k = 0; k < part.energies.size(); ++k) {
      energy_sums_[k % rung_count] += part.energies[k];
    }
  }
  recorded_ += static_cast<double>(ladders * batches * records);
  return drawn;
}

Patterns ModelSampler::weigh(const Records& drawn, double negligible) const {
  const std::vector<double> logs = log_partitions();
  const std::size_t words = words_for(spins_);
  const double least = negligible / rung_count;
  Patterns weighted(spins_);
  double owed = least / 2;
  for (std::size_t k = 0; k < drawn.energies.size(); ++k) {
    const double weight = importance_weight(drawn.energies[k], logs);
    if (weight < least) {
      if ((owed += weight) < least) continue;
      owed -= least;
    }
    weighted.add(State(drawn.states).subspan(k * words, words), std::max(weight, least));
  }
  return weighted;
}

// d ln Z / d(1 / T) is minus the mean energy.
std::vector<double> ModelSampler::log_partitions() const {
  std::vector<double> logs(rung_count);
  for (std::size_t rung = 1; rung < rung_count; ++rung) {
    const double energy = (energy_sums_[rung - 1] + energy_sums_[rung]) / (2 * recorded_);
    logs[rung] = logs[rung - 1] + (coldness[rung - 1] - coldness[rung]) * energy;
  }
  return logs;
}

}  // namespace crowdspin::maxent
