// What a model gives by itself: its entropy, the likelihood of data, and samples.

#include <numbers>

#include "crowdspin/core/statistics.hpp"
#include "crowdspin/core/text.hpp"
#include "studies/maxent/study.hpp"

namespace crowdspin::studies {
namespace {

constexpr std::size_t entropy_visits = 600'000;
constexpr std::size_t draws_a_task = 50'000;

/// A chain's successive visits are alike, so only one in this many is kept.
constexpr std::size_t visits_a_draw = 16;

std::size_t visits_for(std::size_t draws) {
  return visits_a_draw * std::clamp<std::size_t>(draws, 10'000, draws_a_task);
}

}  // namespace

Stage normalization_stage(std::string name, std::size_t spins, std::size_t models, double visits) {
  const bool exact = spins <= maxent::max_exact_spins;
  return {.name = std::move(name),
          .tasks = models,
          .task_seconds = exact ? 1e-9 * std::exp2(spins) : maxent::survey_seconds(spins, visits),
          .task_bytes = maxent::survey_bytes(spins, exact ? 0 : visits),
          .threads_inside = true};
}

Stage entropy_stage(std::size_t spins) {
  return normalization_stage("entropy", spins, 1, entropy_visits);
}

double normalize_model(Job& job, const maxent::Model& model) {
  const Stage stage = entropy_stage(model.spins);
  const auto start_survey = [&](std::size_t /*task*/) {
    return maxent::Survey(model, entropy_visits, 0, job.key("entropy"));
  };
  const bool exact = model.spins <= maxent::max_exact_spins;
  const maxent::Normalization found =
      exact ? job.run(stage, [&](Task&) { return exact_normalization(model); }).rows[0]
            : finish_with_pauses(job, stage, start_survey)[0].normalization;
  const double entropy = found.entropy / std::numbers::ln2;
  const double error = found.entropy_error / std::numbers::ln2;
  job.put("/maxent/entropy", entropy);
  job.put("/maxent/entropy_error", error);
  job.put("/maxent/log_partition", found.log_partition);
  job.put("/maxent/log_partition_error", found.log_partition_error);
  job.say("The model's entropy is {:.3f} bits{}.", entropy,
          exact ? "" : fmt::format(", with a sampling error of {:.3f}", error));
  return found.log_partition;
}

void put_likelihood(Job& job, const maxent::Model& model, double log_partition,
                    const maxent::Spins& spins) {
  std::vector<double> logs = sample_energies(model, spins);
  for (double& value : logs) value = (-value - log_partition) / std::numbers::ln2;
  job.put("/maxent/sample_log_likelihood", logs);
  std::erase_if(logs, is_missing);
  job.put("/maxent/log_likelihood", mean(logs));
  job.say("The input's log-likelihood under it is {:.3f} bits a sample.", mean(logs));
}

Stage draw_stage(std::size_t spins, std::size_t draws) {
  const auto visits = static_cast<double>(visits_for(draws));
  return {.name = "draws",
          .tasks = (draws + draws_a_task - 1) / draws_a_task,
          .task_seconds = maxent::survey_seconds(spins, visits),
          .task_bytes = maxent::survey_bytes(spins, visits),
          .row_bytes = static_cast<double>(std::min(draws, draws_a_task) * (spins + 16)),
          .threads_inside = true};
}

void draw_samples(Job& job, const maxent::Model& model, std::size_t draws) {
  if (draws == 0) return;
  const auto parts = finish_with_pauses(job, draw_stage(model.spins, draws), [&](std::size_t part) {
    const std::size_t count = std::min(draws - part * draws_a_task, draws_a_task);
    return maxent::Survey(model, visits_for(count), count, job.key("draws").child(part));
  });
  Matrix<std::int8_t> signs(model.spins, draws, -1);
  std::size_t draw = 0;
  for (const maxent::Findings& part : parts) {
    for (const std::uint32_t pattern : part.draws.kept()) {
      maxent::for_each_up(part.draws.patterns().state(pattern),
                          [&](std::size_t spin) { signs(spin, draw) = 1; });
      ++draw;
    }
  }
  job.put("/draws/spins", signs);
  job.say("Drew {} from the model, into /draws/spins.", count_of(draws, "sample"));
}

}  // namespace crowdspin::studies
