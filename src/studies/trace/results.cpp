#include "studies/trace/results.hpp"

#include <algorithm>

#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/core/text.hpp"
#include "studies/common/estimates.hpp"

namespace crowdspin::studies {
namespace {

using cooperation::TracePlan;
using cooperation::TraceTally;

/// The share of a batch's replicas that has burst by each moment.
void fill_burst_chances(const TracePlan& plan, std::vector<double> steps,
                        std::span<double> chances) {
  const auto replicas = static_cast<double>(steps.size());
  std::erase_if(steps, is_missing);
  std::ranges::sort(steps);
  for (std::size_t moment = 0; moment < chances.size(); ++moment) {
    const auto come = std::ranges::upper_bound(steps, static_cast<double>(plan.step_at(moment)));
    chances[moment] = static_cast<double>(come - steps.begin()) / replicas;
  }
}

/// What a run could give at each moment, though none did. It could lag as far behind as the others
/// were at a quarter of the time, or it could burst before them.
Matrix<double> unseen_courses(const std::vector<double>& mean, const std::vector<double>& burst) {
  Matrix<double> courses(2, mean.size());
  for (std::size_t moment = 1; moment < mean.size(); ++moment) {
    courses(0, moment) = mean[moment / 4];
    courses(1, moment) = std::lerp(1.0, mean[moment], burst[moment]);
  }
  return courses;
}

std::string describe_bursts(const TracePlan& plan, std::span<const double> chances) {
  const auto half = std::ranges::find_if(chances, [](double chance) { return chance >= 0.5; });
  std::string text = fmt::format("{:.1f}% of runs burst in time", 100 * chances.back());
  if (half == chances.end()) return text;
  const std::uint64_t step = plan.step_at(half - chances.begin());
  text += fmt::format(", half of all by step {}", with_commas(step));
  if (!plan.is_steady()) text += fmt::format(" (T = {:.4g})", plan.temperature_of(step));
  return text;
}

void put_examples(Job& job, const TracePlan& plan, std::span<const TraceTally> tallies) {
  constexpr std::size_t most_examples = 8;
  Matrix<float> examples(std::min(tallies.size(), most_examples), plan.points + 1);
  for (std::size_t row = 0; row < examples.rows(); ++row) {
    std::ranges::copy(tallies[row].example, examples.row(row).begin());
  }
  job.put("/trace/examples", examples);
}

}  // namespace

void put_sampled_trace(Job& job, const TracePlan& plan, const cooperation::Batches& batches,
                       std::span<const TraceTally> tallies) {
  const std::size_t moments = plan.points + 1;
  Matrix<double> levels(batches.count(), moments);
  Matrix<double> chances(batches.count(), moments);
  Matrix<double> delays(batches.count(), 1);
  std::vector<double> burst_steps;
  for (std::size_t batch = 0; batch < batches.count(); ++batch) {
    const TraceTally& tally = tallies[batch];
    std::ranges::copy(tally.cooperation, levels.row(batch).begin());
    fill_burst_chances(plan, tally.burst_step, chances.row(batch));
    delays(batch, 0) = mean(tally.burst_step);  // NaN, unless all have burst
    burst_steps.insert(burst_steps.end(), tally.burst_step.begin(), tally.burst_step.end());
  }
  const std::vector<double> burst = jackknife(batches, chances).value;
  const auto estimate = [&](const Matrix<double>& curves) {
    return jackknife(batches, curves, unseen_courses(jackknife(batches, curves).value, burst));
  };
  const cooperation::Estimates delay = jackknife(batches, delays);
  put_estimates(job, "/trace/cooperation", estimate(levels), {moments});
  put_estimates(job, "/trace/burst_chance", estimate(chances), {moments});
  put_estimates(job, "/trace/mean_burst_step", delay, {});
  job.put("/trace/burst_step", burst_steps);
  put_examples(job, plan, tallies);

  job.say("Metropolis, with {}: {}.", describe_batches(batches), describe_bursts(plan, burst));
  if (!is_missing(delay.error[0])) {
    job.say("Mean time to a burst: {:.1f} ± {:.1f} steps.", delay.value[0], delay.error[0]);
  } else if (plan.is_steady() && is_missing(delay.value[0])) {
    job.say("Not all runs burst, so they give no mean wait. --method splitting does.");
  }
}

void put_exact_trace(Job& job, const TracePlan& plan, const cooperation::Clique& clique,
                     const cooperation::ExactTraceTally& tally, bool only) {
  const bool has_mean = plan.is_steady();
  const double delay =
      has_mean ? clique.mean_steps_to(plan.goal(clique.members()), plan.ramp.first) : missing;
  job.put("/trace/exact/cooperation", tally.cooperation);
  job.put("/trace/exact/burst_chance", tally.burst_chance);
  job.put("/trace/exact/mean_burst_step", delay);
  if (only) {
    using cooperation::Estimates;
    put_estimates(job, "/trace/cooperation", Estimates::exact(tally.cooperation),
                  {plan.points + 1});
    put_estimates(job, "/trace/burst_chance", Estimates::exact(tally.burst_chance),
                  {plan.points + 1});
    put_estimates(job, "/trace/mean_burst_step", Estimates::exact({delay}), {});
  }
  job.say("Exact: {}.", describe_bursts(plan, tally.burst_chance));
  if (std::isfinite(delay))
    job.say("Exact mean time to a burst, with no end to the run: {:.7g} steps.", delay);
}

}  // namespace crowdspin::studies
