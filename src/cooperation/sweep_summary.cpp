#include "crowdspin/cooperation/sweep_summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "cooperation/unseen.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::cooperation {
namespace {

using Averaged = std::initializer_list<double Averages::*>;
using Half = Averages Halves<Averages>::*;

/// [batch, field by field at each temperature], then the share of members.
Matrix<double> batch_columns(std::span<const SweepTally> tallies, Averaged fields, Half half) {
  Matrix<double> means(tallies.size(), fields.size() * tallies[0].averages.size() + 1);
  for (std::size_t batch = 0; batch < tallies.size(); ++batch) {
    std::size_t column = 0;
    for (const auto field : fields) {
      for (const auto& halves : tallies[batch].averages) {
        means(batch, column++) = halves.*half.*field;
      }
    }
    means(batch, column) = tallies[batch].member_share;
  }
  return means;
}

SweepSummary estimate_curves(std::span<const double> temperatures, const Batches& batches,
                             std::span<const SweepTally> tallies, std::size_t nodes,
                             std::span<const Rarity> rarities = {}) {
  const std::size_t count = temperatures.size();
  const double member = 1 / static_cast<double>(nodes);
  const double least_change = member / tallies[0].snapshots;
  const Averages least_changes{least_change, least_change, 0, least_change * member, least_change};
  const auto curve = [&](Averaged fields, const auto& at) {
    std::vector<double> least_change_of_column;
    for (const auto field : fields) {
      least_change_of_column.insert(least_change_of_column.end(), count, least_changes.*field);
    }
    const Halves<Matrix<double>> columns{
        batch_columns(tallies, fields, &Halves<Averages>::measured),
        batch_columns(tallies, fields, &Halves<Averages>::collapsed),
        batch_columns(tallies, fields, &Halves<Averages>::burst)};
    return estimate_halves(batches, columns, least_change_of_column, rarities,
                           [&](std::span<const double> means) {
                             std::vector<double> values(count);
                             for (std::size_t t = 0; t < count; ++t) values[t] = at(means, t);
                             return values;
                           });
  };
  const auto plain = [](std::span<const double> means, std::size_t t) { return means[t]; };

  SweepSummary summary;
  summary.cooperation = curve({&Averages::cooperation}, plain);
  summary.energy = curve({&Averages::energy}, plain);
  summary.acceptance = curve({&Averages::acceptance}, plain);
  summary.conditional_cooperation = curve({&Averages::cooperation}, [](auto means, std::size_t t) {
    return means.back() > 0 ? means[t] / means.back() : 0;
  });
  summary.susceptibility =
      curve({&Averages::sampled, &Averages::sampled_square}, [&](auto means, std::size_t t) {
        const double variance = std::max(means[count + t] - means[t] * means[t], 0.0);
        return static_cast<double>(nodes) * variance / temperatures[t];
      });
  std::tie(summary.critical_temperature, summary.critical_temperature_error) =
      half_maximum_temperature(temperatures, summary.cooperation);
  const Estimates plain_cooperation{summary.cooperation.value, summary.cooperation.standard_error};
  summary.critical_temperature_standard_error =
      half_maximum_temperature(temperatures, plain_cooperation).second;
  return summary;
}

double peak_below_ceiling(std::span<const double> temperatures, const SweepSummary& summary) {
  double peak = missing;
  for (std::size_t t = 0; t < temperatures.size(); ++t) {
    if (temperatures[t] < summary.ceiling) {
      peak = std::fmax(peak, summary.conditional_cooperation.value[t]);
    }
  }
  return peak;
}

Verdict judge_within_errors(std::span<const double> temperatures, const Batches& batches,
                            const SweepSummary& summary) {
  const auto below_ceiling = [&](double temperature) { return temperature < summary.ceiling; };
  const auto tests = static_cast<std::size_t>(std::ranges::count_if(temperatures, below_ceiling));
  if (summary.ceiling == 0) return Verdict::fizzle;
  if (tests == 0) return Verdict::undecided;
  const double errors = errors_to_differ(batches, tests);
  const auto& [share, error, plain] = summary.conditional_cooperation;
  bool all_below = reaches_ceiling(temperatures, summary.ceiling);
  for (std::size_t t = 0; t < temperatures.size(); ++t) {
    if (!below_ceiling(temperatures[t])) continue;
    if (share[t] - errors * error[t] >= burst_share) return Verdict::burst;
    all_below = all_below && share[t] + errors * error[t] < burst_share;
  }
  return all_below ? Verdict::fizzle : Verdict::undecided;
}

}  // namespace

std::pair<double, double> half_maximum_temperature(std::span<const double> temperatures,
                                                   const Estimates& cooperation) {
  std::vector<std::size_t> order(temperatures.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t t) { return temperatures[t]; });
  const double half = std::ranges::max(cooperation.value) / 2;
  if (cooperation.value[order.front()] >= half) return {missing, missing};
  const auto crossing = [&](double errors) {
    const auto level = [&](std::size_t t) {
      return cooperation.value[t] + (errors == 0 ? 0 : errors * cooperation.error[t]);
    };
    const auto reached = std::ranges::find_if(order, [&](auto t) { return level(t) >= half; });
    if (reached == order.begin()) return temperatures[order.front()];
    const std::size_t before = reached[-1];
    if (reached == order.end()) return temperatures[before];
    return std::lerp(temperatures[before], temperatures[*reached],
                     (half - level(before)) / (level(*reached) - level(before)));
  };
  const double critical = crossing(0);
  if (is_missing(cooperation.error[0])) return {critical, missing};
  const double errors = normal_quantile(0.975);
  return {critical, std::max(critical - crossing(errors), crossing(-errors) - critical) / errors};
}

bool reaches_ceiling(std::span<const double> temperatures, double ceiling) {
  return std::ranges::any_of(temperatures,
                             [&](double t) { return t >= 0.9 * ceiling && t < ceiling; });
}

SweepSummary summarize_sweep(std::span<const double> temperatures, const Batches& batches,
                             std::span<const SweepTally> tallies, std::size_t nodes,
                             const Model& model, std::span<const Rarity> rarities) {
  SweepSummary summary = estimate_curves(temperatures, batches, tallies, nodes, rarities);
  const auto member_shares = batch_columns(tallies, {}, &Halves<Averages>::measured);
  summary.ceiling = model.burst_ceiling(1 - jackknife(batches, member_shares).value[0]);
  summary.peak = peak_below_ceiling(temperatures, summary);
  summary.verdict = judge_within_errors(temperatures, batches, summary);
  if (summary.verdict != Verdict::burst) {
    summary.critical_temperature = summary.critical_temperature_error = missing;
    summary.critical_temperature_standard_error = missing;
  }
  return summary;
}

SweepSummary summarize_exact_sweep(std::span<const double> temperatures,
                                   std::span<const Averages> averages, const Clique& clique) {
  SweepTally tally;
  tally.member_share = static_cast<double>(clique.members()) / static_cast<double>(clique.size);
  for (const Averages& exact : averages) tally.averages.push_back({.measured = exact});
  SweepSummary summary = estimate_curves(temperatures, Batches(1, 1), {&tally, 1}, clique.size);
  for (Estimates* curve : {&summary.cooperation, &summary.conditional_cooperation, &summary.energy,
                           &summary.susceptibility, &summary.acceptance}) {
    *curve = Estimates::exact(curve->value);
  }
  summary.ceiling = clique.burst_ceiling();
  summary.peak = peak_below_ceiling(temperatures, summary);
  summary.verdict = clique.bursts() ? Verdict::burst : Verdict::fizzle;
  // On a grid that ends before the burst, half of the maximum would mean nothing.
  constexpr double nearly = 0.9;
  const bool seen = std::ranges::max(summary.conditional_cooperation.value) >= nearly * burst_share;
  if (summary.verdict != Verdict::burst || !seen) summary.critical_temperature = missing;
  summary.critical_temperature_error = is_missing(summary.critical_temperature) ? missing : 0;
  summary.critical_temperature_standard_error = summary.critical_temperature_error;
  return summary;
}

}  // namespace crowdspin::cooperation
