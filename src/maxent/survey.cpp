#include "crowdspin/maxent/survey.hpp"

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/statistics.hpp"
#include "maxent/exact_moments.hpp"
#include "maxent/method.hpp"

namespace crowdspin::maxent {
namespace {

std::vector<double> shares_of(const Strata& strata) {
  return each(log_shares(strata), [](double value) { return std::exp(value); });
}

/// ln Z and the entropy. The first stratum is one state, so its probability gives Z.
std::array<double, 2> normalize(const Strata& strata, double all_down_energy) {
  const std::vector<double> logs = log_shares(strata);
  double energy = 0;
  double weight = 0;
  for (std::size_t up = 0; up < strata.size(); ++up) {
    if (strata[up].count == 0) continue;
    energy += std::exp(logs[up]) * strata[up].energy / strata[up].count;
    weight += std::exp(logs[up]);
  }
  const double log_partition = -all_down_energy - logs[0];
  return {log_partition, log_partition + energy / weight};
}

/// ln of the mean of exp((E_from - E_to) / 2), over states of `from`.
double log_half_way(const Model& from, const Patterns& drawn, const Model& to) {
  std::vector<double> logs = pattern_energies(from, drawn);
  add_scaled(logs, -1, pattern_energies(to, drawn));
  for (std::size_t p = 0; p < logs.size(); ++p)
    logs[p] = logs[p] / 2 + std::log(drawn.counts()[p] / drawn.samples());
  return normalize_logs(logs);
}

}  // namespace

Normalization exact_normalization(const Model& model) {
  const ExactMoments moments = exact_moments(model);
  return {
      .log_partition = moments.log_partition,
      .entropy = moments.log_partition - dot(model.parameters, moments.of_parameters(model.spins))};
}

Survey::Survey(Model model, std::size_t visits, std::size_t draws, const RandomKey& key)
    : model_(std::move(model)),
      visits_(visits),
      draws_(draws),
      key_(key),
      sampler_(Patterns(model_.spins), key.child("pilot")) {}

bool Survey::advance() {
  if (phase_ == Phase::start) {
    sampler_.begin(model_, 4);
    phase_ = Phase::pilot;
  }
  if (phase_ == Phase::done) return false;
  if (sampler_.advance(model_)) return true;
  if (phase_ == Phase::pilot) {
    sampler_ = ModelSampler(draw(20'000).patterns(), key_.child("main"));
    sampler_.begin(model_, 4 + visits_ / ModelSampler::batch_size);
    phase_ = Phase::main;
    return true;
  }
  findings_ = {normalization(), shares_of(sampler_.strata()), draw(draws_)};
  phase_ = Phase::done;
  return false;
}

// A stratum is drawn by its probability, and then one of its states that has not had its turn.
Spins Survey::draw(std::size_t count) const {
  const std::size_t words = words_for(model_.spins);
  std::vector<std::vector<const std::uint64_t*>> members(model_.spins + 1);
  for (std::size_t ladder = 0; ladder < ModelSampler::ladders; ++ladder) {
    const std::span states = sampler_.states(ladder);
    for (std::size_t first = 0; first < states.size(); first += words) {
      members[count_up(states.subspan(first, words))].push_back(&states[first]);
    }
  }
  Random random(key_.child("draws"));
  std::vector<double> running = shares_of(sampler_.strata());
  for (std::size_t up = 0; up < running.size(); ++up) {
    random.shuffle(members[up]);
    running[up] = (members[up].empty() ? 0 : running[up] + 1e-300) + (up > 0 ? running[up - 1] : 0);
  }
  std::vector<std::size_t> turns(running.size());
  std::vector<std::uint64_t> drawn;
  while (drawn.size() < count * words) {
    const std::size_t up =
        std::ranges::lower_bound(running, (1 - random.uniform()) * running.back()) -
        running.begin();
    const std::uint64_t* state = members[up][turns[up]++ % members[up].size()];
    drawn.insert(drawn.end(), state, state + words);
  }
  return {model_.spins, drawn};
}

Normalization Survey::normalization() const {
  constexpr std::size_t ladders = ModelSampler::ladders;
  const double all_down = model_.energy(std::vector<std::uint64_t>(words_for(model_.spins)));
  Matrix<double> jackknife(2, ladders);
  for (std::size_t ladder = 0; ladder < ladders; ++ladder) {
    const std::array without = normalize(sampler_.strata(ladder), all_down);
    jackknife(0, ladder) = without[0];
    jackknife(1, ladder) = without[1];
  }
  const auto [log_partition, entropy] = normalize(sampler_.strata(), all_down);
  return {log_partition, (ladders - 1) * standard_error(jackknife.row(0)), entropy,
          (ladders - 1) * standard_error(jackknife.row(1))};
}

Findings survey(const Model& model, std::size_t visits, std::size_t draws, const RandomKey& key) {
  Survey work(model, visits, draws, key);
  while (work.advance()) {
  }
  return work.result();
}

// Both models are reweighted to the one half-way between them.
double log_partition_ratio(const Model& first, const Patterns& of_first, const Model& second,
                           const Patterns& of_second) {
  return log_half_way(first, of_first, second) - log_half_way(second, of_second, first);
}

double survey_seconds(std::size_t spins, double visits) {
  const auto n = static_cast<double>(spins);
  return (visits + 6e4) * n * (1.2e-8 + 1.6e-10 * n);
}

double survey_bytes(std::size_t spins, double visits) {
  return 1e7 + 3 * visits * static_cast<double>(16 * words_for(spins) + 16);
}

}  // namespace crowdspin::maxent
