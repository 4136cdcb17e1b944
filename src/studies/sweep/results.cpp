#include "studies/sweep/results.hpp"

#include <algorithm>

#include "crowdspin/core/series.hpp"
#include "crowdspin/core/text.hpp"
#include "studies/common/estimates.hpp"

namespace crowdspin::studies {
namespace {

using cooperation::SweepSummary;
using cooperation::Verdict;

std::string with_error(double value, double error) {
  return error > 0 ? fmt::format("{:.4f} ± {:.2g}", value, error) : fmt::format("{:.6f}", value);
}

std::string explain_verdict(const SweepPlan& plan, const SweepSummary& summary, bool exact) {
  if (summary.ceiling == 0) return "No member can cooperate.";
  if (exact) {
    return fmt::format(
        "In equilibrium below T = {:.4g}, {} half of the conditional cooperators cooperate.",
        summary.ceiling, summary.verdict == Verdict::burst ? "at least" : "fewer than");
  }
  const std::string remedy = fmt::format("Add --temperatures just below {:.4g}.", summary.ceiling);
  if (is_missing(summary.peak)) return "All temperatures are too high to tell. " + remedy;
  std::string evidence = fmt::format(
      "In these runs, below T = {:.4g}, up to {:.1f}% of the conditional cooperators cooperate; a "
      "burst takes "
      "50%.",
      summary.ceiling, 100 * summary.peak);
  if (summary.verdict != Verdict::undecided) return evidence;
  const bool too_cold = summary.peak < cooperation::burst_share &&
                        !cooperation::reaches_ceiling(plan.temperatures, summary.ceiling);
  return evidence + ' ' + (too_cold ? remedy : "More --replicas or --steps may decide.");
}

void say_sweep(Job& job, const SweepPlan& plan, const SweepSummary& summary) {
  constexpr std::size_t most_listed = 10;
  const auto& [mean, error, plain] = summary.cooperation;
  const auto best = static_cast<std::size_t>(std::ranges::max_element(mean) - mean.begin());
  for (std::size_t t = 0; t < mean.size(); ++t) {
    if (mean.size() > most_listed && t != best) continue;
    job.say("{} at T = {:g}: {}", mean.size() > most_listed ? "Highest cooperation" : "Cooperation",
            plan.temperatures[t], with_error(mean[t], error[t]));
  }
  if (!is_missing(summary.critical_temperature)) {
    job.say("T_c = {} for runs of {}.",
            with_error(summary.critical_temperature, summary.critical_temperature_error),
            count_of(plan.steps, "step"));
  } else if (summary.verdict == Verdict::burst) {
    job.say("No T_c: the temperatures do not span the onset of the burst.");
  }
}

}  // namespace

void put_sweep(Job& job, const SweepPlan& plan, const SweepSummary& summary, bool exact) {
  const tasks::Shape shape{plan.temperatures.size()};
  job.put("/sweep/temperature", plan.temperatures);
  put_estimates(job, "/sweep/cooperation", summary.cooperation, shape);
  put_estimates(job, "/sweep/conditional_cooperation", summary.conditional_cooperation, shape);
  put_estimates(job, "/sweep/energy", summary.energy, shape);
  put_estimates(job, "/sweep/susceptibility", summary.susceptibility, shape);
  put_estimates(job, "/sweep/acceptance", summary.acceptance, shape);
  put_estimates(job, "/sweep/critical_temperature",
                {{summary.critical_temperature},
                 {summary.critical_temperature_error},
                 {summary.critical_temperature_standard_error}},
                {});
  job.put("/sweep/ceiling", summary.ceiling);
  job.put("/sweep/verdict", verdict_name(summary.verdict));
  job.put("/sweep/steps", plan.steps);

  job.say("Verdict: {}. {}", verdict_name(summary.verdict), explain_verdict(plan, summary, exact));
  say_sweep(job, plan, summary);
}

void put_cooperation_by_part(Job& job, const Sweeps& sweep,
                             std::span<const cooperation::SweepTally> tallies, const Parts& parts,
                             std::span<const cooperation::Rarity> rarities) {
  const std::size_t count = parts.names.size();
  const tasks::Shape shape{sweep.plans[0].temperatures.size(), count};
  put_estimates(job, parts.path + "/cooperation",
                cooperation_by_part(sweep.batches, tallies, parts.of_node, count,
                                    sweep.plans[0].ensemble.defector_chance(), rarities),
                shape);
  put_estimates(
      job, parts.path + "/conditional_cooperation",
      conditional_cooperation_by_part(sweep.batches, tallies, parts.of_node, count, rarities),
      shape);
}

}  // namespace crowdspin::studies
