#include "crowdspin/maxent/model_sampler.hpp"

#include <cmath>
#include <numeric>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/team.hpp"

namespace crowdspin::maxent {
namespace {

constexpr std::size_t cold_rungs = ModelSampler::pinned_rungs + ModelSampler::free_rungs;

std::vector<Ensemble> rungs_around(const Patterns& data) {
  Ensemble free{.fewest = static_cast<double>(data.spins()),
                .stiffness = data.size() > 0 ? 2.0 : 0};
  for (std::size_t p = 0; p < data.size(); ++p) {
    const auto up = static_cast<double>(count_up(data.state(p)));
    free.fewest = std::min(free.fewest, up);
    free.most = std::max(free.most, up);
  }
  free.fewest = std::min(free.fewest, free.most);
  std::vector rungs(Chains::count, free);
  // The steps are finest near T = 1, where fitted models tend to melt.
  for (std::size_t rung = cold_rungs; rung < rungs.size(); ++rung) {
    const double height = static_cast<double>(rung + 1 - cold_rungs) / (Chains::count - cold_rungs);
    rungs[rung].temperature = 1 / (1 - 0.7 * std::pow(height, 1.5));
  }
  return rungs;
}

/// Stiffer than the pull of the mean coupling, which would drive a chain off to either side.
double spring_stiffness(const Model& model) {
  const auto n = static_cast<double>(model.spins);
  const auto pairs =
      std::span(model.parameters).first(parameter_count(model.spins)).subspan(model.spins);
  const double mean_coupling = std::reduce(pairs.begin(), pairs.end()) / (n * n / 2);
  return std::max(0.15, 8 / (n + 4)) + 6 * std::max(mean_coupling, 0.0);
}

Ensemble spring_at(double centre, double stiffness) {
  return {.fewest = centre, .most = centre, .stiffness = stiffness};
}

void sweep_and_mingle(Ladder& ladder, const SamplerModel& model) {
  ladder.sweep(model);
  for (std::size_t rung = ModelSampler::pinned_rungs; rung < cold_rungs; rung += 3) {
    ladder.offer_far_swap(rung, ModelSampler::pinned_rungs);
  }
}

}  // namespace

ModelSampler::ModelSampler(const Patterns& data, const RandomKey& key) : spins_(data.spins()) {
  std::vector<Ensemble> rungs = rungs_around(data);
  for (std::size_t ladder = 0; ladder < ladders; ++ladder) {
    for (std::size_t rung = 0; rung < pinned_rungs; ++rung)
      rungs[rung] = spring_at(post_of(ladder, rung), 1);
    ladders_.emplace_back(spins_, rungs, key.child(ladder));
    if (ladder % 2 == 0 && data.size() > 0) ladders_.back().start_from(data);
  }
}

double ModelSampler::post_of(std::size_t ladder, std::size_t rung) const {
  const double place =
      (static_cast<double>(rung * ladders + ladder) + 0.5) / (pinned_rungs * ladders);
  return place * static_cast<double>(spins_);
}

void ModelSampler::begin(const Model& model, std::size_t batches) {
  const double stiffness = spring_stiffness(model);
  update_shared(ladders_, [&](std::size_t index) {
    Ladder& ladder = ladders_[index];
    ladder.measure_energies(model);
    for (std::size_t rung = 0; rung < pinned_rungs; ++rung) {
      // The force at the post stays the same.
      const double post = post_of(index, rung);
      const double force = ladder.ensemble(rung).stiffness * (ladder.ensemble(rung).most - post);
      ladder.set_ensemble(rung, spring_at(post + force / stiffness, stiffness));
    }
  });
  drawn_.assign(ladders, {{}, Strata(spins_ + 1)});
  batches_ = to_draw_ = batches;
  to_settle_ = std::max<std::size_t>(batches / 8, std::exchange(is_new_, false) ? 8 : 4);
}

// Each spring is moved until it holds its chain at the post, whatever the model's own pull.
void ModelSampler::settle(std::size_t ladder, const SamplerModel& model, std::size_t batches) {
  Ladder& chains = ladders_[ladder];
  for (std::size_t done = 0; done < 2 * records * batches; ++done) {
    sweep_and_mingle(chains, model);
    for (std::size_t rung = 0; rung < pinned_rungs; ++rung) {
      const Ensemble& spring = chains.ensemble(rung);
      const double miss = post_of(ladder, rung) - chains.up_spins(rung);
      chains.set_ensemble(rung, spring_at(spring.most + 0.2 * miss, spring.stiffness));
    }
  }
}

ModelSampler::Drawn ModelSampler::draw(std::size_t ladder, const SamplerModel& model,
                                       std::size_t batches) {
  Ladder& chains = ladders_[ladder];
  Drawn drawn{{}, Strata(spins_ + 1)};
  for (std::size_t record = 0; record < batches * records; ++record) {
    sweep_and_mingle(chains, model);
    sweep_and_mingle(chains, model);
    const Matrix<std::uint64_t> states = chains.states();
    const std::span cold = states.flat().first(cold_rungs * states.columns());
    drawn.states.insert(drawn.states.end(), cold.begin(), cold.end());
    const auto exits = chains.exits(model);
    for (std::size_t rung = 0; rung < cold_rungs; ++rung) {
      const auto [a, b, c] = exits[rung];
      drawn.strata[std::lround(chains.up_spins(rung))].add(
          {1, chains.energy(rung), exits[rung], {a * a, b * b, c * c}});
    }
  }
  return drawn;
}

bool ModelSampler::advance(const Model& model) {
  const SamplerModel narrow(model);
  std::size_t& left = to_settle_ > 0 ? to_settle_ : to_draw_;
  const std::size_t count =
      std::min(left, std::clamp<std::size_t>(400'000 / (spins_ * spins_), 1, 32));
  std::vector<Drawn> more(ladders);
  Team::share(
      ladders,
      [&](std::size_t ladder) {
        if (to_settle_ > 0) return settle(ladder, narrow, count);
        more[ladder] = draw(ladder, narrow, count);
      },
      [&](std::size_t ladder) { return pack(ladders_[ladder], more[ladder]); },
      [&](std::size_t ladder, auto bytes) { unpack_into(bytes, ladders_[ladder], more[ladder]); });
  for (std::size_t ladder = 0; ladder < ladders; ++ladder) {
    append(drawn_[ladder].states, more[ladder].states);
    for (std::size_t up = 0; up < more[ladder].strata.size(); ++up)
      drawn_[ladder].strata[up].add(more[ladder].strata[up]);
  }
  left -= count;
  return to_draw_ > 0;
}

Strata ModelSampler::strata(std::size_t left_out) const {
  Strata all(spins_ + 1);
  for (std::size_t ladder = 0; ladder < ladders; ++ladder) {
    for (std::size_t up = 0; ladder != left_out && up <= spins_; ++up)
      all[up].add(drawn_[ladder].strata[up]);
  }
  return all;
}

}  // namespace crowdspin::maxent
