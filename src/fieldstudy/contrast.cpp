#include "crowdspin/fieldstudy/contrast.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "crowdspin/core/statistics.hpp"

namespace crowdspin::fieldstudy {
namespace {

template <class Measure>
Contrast split_by_burst(std::span<const Group> groups, bool higher_in_bursts, Measure measure) {
  Contrast contrast{{}, {}, higher_in_bursts};
  for (const Group& group : groups) {
    const double value = measure(group);
    if (!is_missing(value)) (group.burst ? contrast.bursts : contrast.others).push_back(value);
  }
  return contrast;
}

double direction(const Contrast& contrast) { return contrast.higher_in_bursts ? 1 : -1; }

double mean_difference(const Contrast& contrast) {
  return direction(contrast) * (mean(contrast.bursts) - mean(contrast.others));
}

/// Enough of a sample for Welch's t, so that a permutation need only visit one side.
struct PowerSums {
  double count = 0;
  double sum = 0;
  double squares = 0;

  void add(double value) {
    count += 1;
    sum += value;
    squares += value * value;
  }
  [[nodiscard]] double variance_of_mean() const {
    return std::max(squares - sum * sum / count, 0.0) / (count * (count - 1));
  }
};

double t_against_rest(const PowerSums& part, const PowerSums& all) {
  const PowerSums rest{all.count - part.count, all.sum - part.sum, all.squares - part.squares};
  return (part.sum / part.count - rest.sum / rest.count) /
         std::sqrt(part.variance_of_mean() + rest.variance_of_mean());
}

}  // namespace

Contrast defector_contrast(std::span<const Group> groups) {
  return split_by_burst(groups, false, [](const Group& group) { return group.defector_share(); });
}

Contrast collective_defector_contrast(std::span<const Group> groups) {
  return split_by_burst(groups, false, [](const Group& group) {
    return group.collective == 1 ? group.defector_share() : missing;
  });
}

Contrast synchrony_contrast(std::span<const Group> groups) {
  return split_by_burst(groups, true, [](const Group& group) { return group.synchrony; });
}

std::optional<std::string> obstacle_to_test(const Contrast& contrast) {
  if (contrast.bursts.size() < 2 || contrast.others.size() < 2) {
    return fmt::format(
        "too few groups: it needs two with a burst and two without, and has {} and {}",
        contrast.bursts.size(), contrast.others.size());
  }
  const auto is_constant = [](const auto& x) { return std::ranges::min(x) == std::ranges::max(x); };
  if (is_constant(contrast.bursts) && is_constant(contrast.others)) {
    return "the values vary neither among the groups with a burst nor among those without";
  }
  return std::nullopt;
}

WelchTest welch_test(const Contrast& contrast) {
  const auto bursts = static_cast<double>(contrast.bursts.size());
  const auto others = static_cast<double>(contrast.others.size());
  const double a = variance(contrast.bursts) / bursts;
  const double b = variance(contrast.others) / others;
  const double t = mean_difference(contrast) / std::sqrt(a + b);
  const double freedom = (a + b) * (a + b) / (a * a / (bursts - 1) + b * b / (others - 1));
  const double tail = student_upper_tail(std::abs(t), freedom);
  return {t, freedom, t > 0 ? tail : 1 - tail, 2 * tail};
}

double hedges_g(const Contrast& contrast) {
  const double a = static_cast<double>(contrast.bursts.size()) - 1;
  const double b = static_cast<double>(contrast.others.size()) - 1;
  const double pooled = (a * variance(contrast.bursts) + b * variance(contrast.others)) / (a + b);
  return (1 - 3 / (4 * (a + b) - 1)) * mean_difference(contrast) / std::sqrt(pooled);
}

double superiority(const Contrast& contrast) {
  std::vector<double> others = contrast.others;
  std::ranges::sort(others);
  double below = 0;
  for (const double value : contrast.bursts) {
    const auto [first, last] = std::equal_range(others.begin(), others.end(), value);
    below += static_cast<double>((first - others.begin()) + (last - others.begin())) / 2;
  }
  const double share = below / static_cast<double>(contrast.bursts.size() * others.size());
  return contrast.higher_in_bursts ? share : 1 - share;
}

Exceedances count_exceedances(const Contrast& contrast, std::size_t permutations, Random& random) {
  const bool draws_bursts = contrast.bursts.size() <= contrast.others.size();
  const std::size_t drawn = std::min(contrast.bursts.size(), contrast.others.size());
  std::vector<double> pool = draws_bursts ? contrast.bursts : contrast.others;
  const std::vector<double>& rest = draws_bursts ? contrast.others : contrast.bursts;
  pool.insert(pool.end(), rest.begin(), rest.end());
  const double centre = mean(pool);
  PowerSums all;
  for (double& value : pool) all.add(value -= centre);

  const double sign = draws_bursts ? direction(contrast) : -direction(contrast);
  const double observed = welch_test(contrast).t;
  const double rounding = 1e-9 * (1 + std::abs(observed));  // Ties count as at least as extreme.
  Exceedances counts;
  for (std::size_t permutation = 0; permutation < permutations; ++permutation) {
    PowerSums part;
    for (std::size_t i = 0; i < drawn; ++i) {
      std::swap(pool[i], pool[i + random.below(pool.size() - i)]);
      part.add(pool[i]);
    }
    const double t = sign * t_against_rest(part, all);
    counts.one_sided += t >= observed - rounding ? 1 : 0;
    counts.two_sided += std::abs(t) >= std::abs(observed) - rounding ? 1 : 0;
  }
  return counts;
}

}  // namespace crowdspin::fieldstudy
