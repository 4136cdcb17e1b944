#include "crowdspin/cooperation/sweep_summary.hpp"

#include <algorithm>
#include <numeric>

#include "crowdspin/core/series.hpp"

namespace crowdspin::cooperation {
namespace {

/// [batch, field by field at each temperature], then the share of members.
Matrix<double> batch_columns(std::span<const SweepTally> tallies,
                             std::initializer_list<double Averages::*> fields) {
  Matrix<double> means(tallies.size(), fields.size() * tallies[0].averages.size() + 1);
  for (std::size_t batch = 0; batch < tallies.size(); ++batch) {
    std::size_t column = 0;
    for (const auto field : fields) {
      for (const Averages& averages : tallies[batch].averages) {
        means(batch, column++) = averages.*field;
      }
    }
    means(batch, column) = tallies[batch].member_share;
  }
  return means;
}

SweepSummary estimate_curves(std::span<const double> temperatures, const Batches& batches,
                             std::span<const SweepTally> tallies, std::size_t nodes) {
  const std::size_t count = temperatures.size();
  const auto curve = [&](std::initializer_list<double Averages::*> fields, const auto& at) {
    return jackknife(batches, batch_columns(tallies, fields), [&](std::span<const double> means) {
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
  const Estimates critical =
      jackknife(batches, batch_columns(tallies, {&Averages::cooperation}),
                [&](std::span<const double> means) {
                  return std::vector{half_maximum_temperature(temperatures, means.first(count))};
                });
  summary.critical_temperature = critical.value[0];
  summary.critical_temperature_error = critical.error[0];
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
  const auto& [share, error] = summary.conditional_cooperation;
  bool all_below = reaches_ceiling(temperatures, summary.ceiling);
  for (std::size_t t = 0; t < temperatures.size(); ++t) {
    if (!below_ceiling(temperatures[t])) continue;
    if (share[t] - errors * error[t] >= burst_share) return Verdict::burst;
    all_below = all_below && share[t] + errors * error[t] < burst_share;
  }
  return all_below ? Verdict::fizzle : Verdict::undecided;
}

}  // namespace

double half_maximum_temperature(std::span<const double> temperatures,
                                std::span<const double> cooperation) {
  std::vector<std::size_t> order(temperatures.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t t) { return temperatures[t]; });
  const double half = std::ranges::max(cooperation) / 2;
  const auto reached = std::ranges::find_if(order, [&](auto t) { return cooperation[t] >= half; });
  if (reached == order.begin()) return missing;
  const std::size_t before = reached[-1];
  return std::lerp(temperatures[before], temperatures[*reached],
                   (half - cooperation[before]) / (cooperation[*reached] - cooperation[before]));
}

bool reaches_ceiling(std::span<const double> temperatures, double ceiling) {
  return std::ranges::any_of(temperatures,
                             [&](double t) { return t >= 0.9 * ceiling && t < ceiling; });
}

SweepSummary summarize_sweep(std::span<const double> temperatures, const Batches& batches,
                             std::span<const SweepTally> tallies, std::size_t nodes,
                             const Model& model) {
  SweepSummary summary = estimate_curves(temperatures, batches, tallies, nodes);
  summary.ceiling =
      model.burst_ceiling(1 - jackknife(batches, batch_columns(tallies, {})).value[0]);
  summary.peak = peak_below_ceiling(temperatures, summary);
  summary.verdict = judge_within_errors(temperatures, batches, summary);
  if (summary.verdict != Verdict::burst) {
    summary.critical_temperature = summary.critical_temperature_error = missing;
  }
  return summary;
}

SweepSummary summarize_exact_sweep(std::span<const double> temperatures,
                                   std::vector<Averages> averages, const Clique& clique) {
  const SweepTally tally{static_cast<double>(clique.members()) / static_cast<double>(clique.size),
                         std::move(averages),
                         {}};
  SweepSummary summary = estimate_curves(temperatures, Batches(1, 1), {&tally, 1}, clique.size);
  for (Estimates* curve : {&summary.cooperation, &summary.conditional_cooperation, &summary.energy,
                           &summary.susceptibility, &summary.acceptance}) {
    std::ranges::fill(curve->error, 0);
  }
  summary.ceiling = clique.burst_ceiling();
  summary.peak = peak_below_ceiling(temperatures, summary);
  summary.verdict = clique.bursts() ? Verdict::burst : Verdict::fizzle;
  // On a grid that ends before the burst, half of the maximum would mean nothing.
  constexpr double nearly = 0.9;
  const bool seen = std::ranges::max(summary.conditional_cooperation.value) >= nearly * burst_share;
  if (summary.verdict != Verdict::burst || !seen) summary.critical_temperature = missing;
  summary.critical_temperature_error = is_missing(summary.critical_temperature) ? missing : 0;
  return summary;
}

Estimates cooperation_by_part(const Batches& batches, std::span<const SweepTally> tallies,
                              std::span<const std::uint32_t> part_of_node, std::size_t parts) {
  std::vector<double> sizes(parts);
  for (const std::uint32_t part : part_of_node) ++sizes[part];
  Estimates all;
  for (std::size_t t = 0; t < tallies[0].averages.size(); ++t) {
    Matrix<double> means(tallies.size(), parts);
    for (std::size_t batch = 0; batch < tallies.size(); ++batch) {
      for (std::size_t node = 0; node < part_of_node.size(); ++node) {
        const std::uint32_t part = part_of_node[node];
        means(batch, part) +=
            tallies[batch].node_cooperation[t * part_of_node.size() + node] / sizes[part];
      }
    }
    const auto [value, error] = jackknife(batches, means);
    all.value.insert(all.value.end(), value.begin(), value.end());
    all.error.insert(all.error.end(), error.begin(), error.end());
  }
  return all;
}

}  // namespace crowdspin::cooperation
