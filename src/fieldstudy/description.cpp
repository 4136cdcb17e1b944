#include "crowdspin/fieldstudy/description.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "crowdspin/core/statistics.hpp"

namespace crowdspin::fieldstudy {
namespace {

template <class Measure, class Filter>
std::vector<double> coded_values(std::span<const Group> groups, Measure measure, Filter applies) {
  std::vector<double> values;
  for (const Group& group : groups) {
    const double value = std::invoke(measure, group);
    if (applies(group) && !is_missing(value)) values.push_back(value);
  }
  return values;
}

std::vector<double> above_zero(std::vector<double> values) {
  for (double& value : values) value = value > 0 ? 1 : 0;
  return values;
}

std::vector<double> without_largest(std::vector<double> values) {
  if (!values.empty()) values.erase(std::ranges::max_element(values));
  return values;
}

}  // namespace

std::vector<Indicator> describe_groups(std::span<const Group> groups) {
  const auto all = [](const Group&) { return true; };
  const auto bursts = [](const Group& g) { return g.burst; };
  const auto collective = [](const Group& g) { return g.collective == 1; };
  const auto slow = [](const Group& g) { return g.collective == 1 && !g.burst; };
  const auto solitary = [](const Group& g) { return g.collective == 0; };
  const auto of = [&](auto measure, auto filter) { return coded_values(groups, measure, filter); };

  std::vector<Indicator> rows;
  const auto add = [&](std::string name, bool yes_or_no, const std::vector<double>& values) {
    if (values.empty()) return;
    const auto [minimum, maximum] = std::ranges::minmax(values);
    rows.push_back({std::move(name), yes_or_no, values.size(), mean(values),
                    standard_deviation(values), minimum, maximum});
  };
  const auto turmoil = of(&Group::turmoil, collective);
  const auto synchrony = of(&Group::synchrony, collective);
  const auto burst_synchrony = of(&Group::synchrony, bursts);
  const auto solitary_synchrony = of(&Group::synchrony, solitary);
  add("Group size", false, of(&Group::size, all));
  add("Dyads", true, of([](const Group& g) { return g.size == 2; }, all));
  add("Triads", true, of([](const Group& g) { return g.size == 3; }, all));
  add("Four or more members", true, of([](const Group& g) { return g.size >= 4; }, all));
  add("Collective violence", true, of(&Group::collective, all));
  add("Burst", true, of(&Group::burst, all));
  add("Largest share fighting", false,
      of([](const Group& g) { return g.max_fighters / g.size; }, all));
  add("Lag in bursts (s)", false, of(&Group::lag, bursts));
  add("Lag in other collective violence (s)", false, of(&Group::lag, slow));
  add("Any turmoil before collective violence", true, above_zero(turmoil));
  add("Turmoil before collective violence", false, turmoil);
  add("Any synchrony before collective violence", true, above_zero(synchrony));
  add("Synchrony before collective violence", false, synchrony);
  add("Share of defectors", false, of(&Group::defector_share, all));
  add("Synchrony before collective violence, without the largest", false,
      without_largest(synchrony));
  add("Any synchrony before a burst", true, above_zero(burst_synchrony));
  add("Synchrony before a burst", false, burst_synchrony);
  add("Any synchrony without collective violence", true, above_zero(solitary_synchrony));
  add("Synchrony without collective violence", false, solitary_synchrony);
  return rows;
}

std::vector<BurstRate> burst_rates_by_size(std::span<const Group> groups) {
  std::map<int, std::pair<int, int>> counts;
  for (const Group& group : groups) {
    counts[group.size].first += 1;
    counts[group.size].second += group.burst ? 1 : 0;
  }
  const double z = normal_quantile(0.975);
  std::vector<BurstRate> rates;
  for (const auto& [size, count] : counts) {
    const double n = count.first;
    const double k = count.second;
    const double centre = (k + z * z / 2) / (n + z * z);
    const double half = z * std::sqrt(k * (n - k) / n + z * z / 4) / (n + z * z);
    rates.push_back(
        {size, count.first, count.second, k == 0 ? 0 : centre - half, k == n ? 1 : centre + half});
  }
  return rates;
}

std::optional<Correlation> size_turmoil_correlation(std::span<const Group> groups) {
  const auto applies = [](const Group& g) { return g.burst && !is_missing(g.turmoil); };
  const auto sizes = coded_values(groups, &Group::size, applies);
  const auto turmoil = coded_values(groups, &Group::turmoil, applies);
  const auto varies = [](const auto& x) { return std::ranges::min(x) < std::ranges::max(x); };
  if (sizes.size() < 3 || !varies(sizes) || !varies(turmoil)) return std::nullopt;
  const double r = correlation(sizes, turmoil);
  const double freedom = static_cast<double>(sizes.size()) - 2;
  if (std::abs(r) >= 1) return Correlation{sizes.size(), r, 0};
  const double t = std::abs(r) * std::sqrt(freedom / (1 - r * r));
  return Correlation{sizes.size(), r, 2 * student_upper_tail(t, freedom)};
}

}  // namespace crowdspin::fieldstudy
