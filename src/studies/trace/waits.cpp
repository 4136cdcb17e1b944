#include "studies/trace/waits.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/cooperation/waits.hpp"
#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/text.hpp"
#include "studies/common/estimates.hpp"
#include "studies/common/grids.hpp"

namespace crowdspin::studies {
namespace {

using cooperation::Estimates;
using cooperation::Wait;
using cooperation::Waits;

Estimates of_all_waits(const std::vector<Wait>& waits, Estimates Wait::*part) {
  Estimates all;
  for (const Wait& wait : waits) all.append(wait.*part);
  return all;
}

void put_sampled_waits(Job& job, const Waits& study, const std::vector<Wait>& waits) {
  const std::size_t horizons = study.horizons.size();
  job.put("/wait/temperature", study.temperatures);
  job.put("/wait/horizon", study.horizons);
  put_estimates(job, "/wait/mean_burst_step", of_all_waits(waits, &Wait::mean), {waits.size()});
  job.put("/wait/mean_burst_step_low", each(waits, &Wait::low));
  job.put("/wait/mean_burst_step_high", each(waits, &Wait::high));
  job.put("/wait/median_burst_step", each(waits, &Wait::median));
  job.put("/wait/lasting_share", each(waits, &Wait::lasting_share));
  job.put("/wait/estimates", each(waits, &Wait::estimates));
  put_estimates(job, "/wait/burst_chance", of_all_waits(waits, &Wait::chances),
                {waits.size(), horizons});
  put_estimates(job, "/wait/critical_temperature", study.critical_temperatures(waits), {horizons});
  if (waits.size() == 1) put_estimates(job, "/trace/mean_burst_step", waits[0].mean, {});
}

void put_solved_waits(Job& job, const Waits& study, const std::vector<Wait>& waits) {
  job.put("/wait/exact/mean_burst_step", of_all_waits(waits, &Wait::mean).value);
  job.put("/wait/exact/burst_chance",
          {of_all_waits(waits, &Wait::chances).value, {waits.size(), study.horizons.size()}});
  job.put("/wait/exact/critical_temperature", study.critical_temperatures(waits).value);
  if (waits.size() == 1) job.put("/trace/exact/mean_burst_step", waits[0].mean.value[0]);
}

std::string describe_wait(const Wait& wait) {
  const double mean = wait.mean.value[0];
  if (is_missing(mean)) return fmt::format("too long to measure, and over {:.0g} steps", wait.low);
  if (is_missing(wait.low)) return fmt::format("{:.3g} steps, by one estimate", mean);
  return fmt::format("{:.3g} steps (95% interval {:.3g} to {:.3g})", mean, wait.low, wait.high);
}

/// `exact` is empty for a group that was not solved.
void say_waits(Job& job, const Waits& study, const std::vector<Wait>& waits,
               const std::vector<Wait>& exact, std::size_t horizon) {
  constexpr std::size_t most_listed = 12;
  job.say("The mean wait for a burst, and the chance of one within {}:",
          count_of(static_cast<std::size_t>(study.horizons[horizon]), "step"));
  const std::size_t stride = (waits.size() + most_listed - 1) / most_listed;
  for (std::size_t t = 0; t < waits.size(); t += stride) {
    const bool solved = !exact.empty() && std::isfinite(exact[t].low);
    const double chance = (solved ? exact : waits)[t].chances.value[horizon];
    job.say("  T = {:g}: {}{}{}", study.temperatures[t], describe_wait(waits[t]),
            solved ? fmt::format(", exactly {:.6g}", exact[t].low) : "",
            chance > 0 ? fmt::format("; chance {:.2g}", chance) : "");
  }
  if (study.ensemble.varies()) {
    job.say(
        "The slowest draws of the network or the defectors make up most of a mean. The median "
        "wait at T = {:g} is {:.2g} steps.",
        study.temperatures[0], waits[0].median);
  }
}

void say_critical_temperatures(Job& job, const Waits& study, const std::vector<Wait>& waits,
                               std::size_t horizon) {
  const Estimates critical = study.critical_temperatures(waits);
  for (std::size_t h = 0; h < study.horizons.size(); ++h) {
    const double thousands = std::log10(study.horizons[h]) / 3;
    const bool listed = h == horizon || std::abs(thousands - std::round(thousands)) < 1e-6;
    if (!listed || is_missing(critical.value[h])) continue;
    job.say("Half of the runs burst within {:g} steps at T_c = {:.4f}{}.", study.horizons[h],
            critical.value[h],
            critical.error[h] > 0 ? fmt::format(" ± {:.1g}", critical.error[h]) : "");
  }
}

}  // namespace

void study_waits(Job& job, const cooperation::Ensemble& ensemble, const TraceSettings& settings) {
  constexpr std::size_t small_group = 100;
  constexpr std::size_t most_estimates = 256;
  const std::size_t nodes = ensemble.network().nodes();
  const std::uint64_t steps = settings.runs.steps_for(nodes);
  const Waits study{ensemble, temperature_grid(settings.temperatures), settings.burst_share,
                    cooperation::horizons_for(nodes, steps)};
  const std::size_t fewest = settings.runs.replicas.value_or(nodes <= small_group ? 32 : 16);
  std::vector<Stage> stages{study.sampling(fewest)};
  if (const auto solving = study.solving()) stages.push_back(*solving);
  job.plan(stages, ensemble.network().bytes(), 4e3 * static_cast<double>(study.temperatures.size()),
           "Use fewer --replicas or --temperatures, or a smaller --network.");
  job.say("Splitting. A burst is {:g}% of the conditional cooperators at once.",
          100 * settings.burst_share);

  const auto waits =
      study.sample(job.executor(), fewest, settings.runs.replicas.value_or(most_estimates));
  put_sampled_waits(job, study, waits);
  const auto exact = study.solving() ? study.solve(job.executor()) : std::vector<Wait>();
  if (!exact.empty()) put_solved_waits(job, study, exact);

  if (std::isinf(waits[0].low) && !ensemble.varies()) {
    job.say("This group can never burst: no member can cooperate.");
    return;
  }
  const std::size_t horizon =
      std::ranges::find(study.horizons, static_cast<double>(steps)) - study.horizons.begin();
  say_waits(job, study, waits, exact, horizon);
  say_critical_temperatures(job, study, exact.empty() ? waits : exact, horizon);
  if (std::ranges::max(each(waits, &Wait::lasting_share)) < cooperation::burst_share) {
    job.say(
        "At {} the group can never sustain a burst: even if all cooperate, most soon stop. "
        "The wait is for a passing moment.",
        waits.size() > 1 ? "these temperatures" : "this T");
  }
}

}  // namespace crowdspin::studies
