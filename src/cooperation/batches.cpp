#include "crowdspin/cooperation/batches.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/cooperation/chains.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::cooperation {
namespace {

constexpr std::size_t fewest_batches = 16;

std::size_t largest_batch(std::size_t temperatures) {
  return std::max<std::size_t>(max_lanes / temperatures, 1);
}

/// The two-sided 5% point of Student's t, corrected for `tests`.
double critical_t(std::size_t degrees_of_freedom, std::size_t tests = 1) {
  if (degrees_of_freedom == 0) return missing;
  return student_quantile(1 - 0.025 / static_cast<double>(tests),
                          static_cast<double>(degrees_of_freedom));
}

/// Sums over the batches of powers of a statistic's shift when one is left out.
struct Shifts {
  double squares = 0;
  double fourths = 0;

  /// Satterthwaite's rule. Normal shifts have all B - 1 degrees of freedom, but a variance that
  /// rests on one outlying batch has about two.
  [[nodiscard]] std::size_t degrees_of_freedom(std::size_t batches) const {
    const auto count = static_cast<double>(batches);
    const double excess_kurtosis = count * fourths / (squares * squares) - 3;
    if (!std::isfinite(excess_kurtosis) || excess_kurtosis <= 0) return batches - 1;
    return std::lround(1 / (1 / (count - 1) + excess_kurtosis / (2 * count)));
  }
};

}  // namespace

Batches::Batches(std::size_t replicas, std::size_t temperatures, std::size_t at_least)
    : replicas_(replicas) {
  const std::size_t largest = largest_batch(temperatures);
  count_ =
      std::min(replicas, std::max({(replicas + largest - 1) / largest, fewest_batches, at_least}));
}

std::size_t default_replicas(std::size_t temperatures, std::uint64_t steps) {
  constexpr std::uint64_t short_run = 20'000;
  return largest_batch(temperatures) * (steps <= short_run ? 256 : 32);
}

Estimates jackknife(const Batches& batches, const Matrix<double>& batch_means,
                    const Statistics& statistics) {
  const std::size_t quantities = batch_means.columns();
  std::vector<double> total(quantities);
  for (std::size_t batch = 0; batch < batches.count(); ++batch) {
    const auto size = static_cast<double>(batches.size(batch));
    for (std::size_t q = 0; q < quantities; ++q) total[q] += size * batch_means(batch, q);
  }
  const auto without = [&](std::size_t batch, std::size_t left_out) {
    std::vector<double> means(quantities);
    for (std::size_t q = 0; q < quantities; ++q) {
      means[q] = (total[q] - static_cast<double>(left_out) * batch_means(batch, q)) /
                 static_cast<double>(batches.replicas() - left_out);
    }
    return statistics ? statistics(means) : means;
  };

  Estimates estimates{without(0, 0), {}};
  std::vector<Shifts> shifts(estimates.value.size());
  for (std::size_t batch = 0; batches.count() > 1 && batch < batches.count(); ++batch) {
    const std::vector<double> partial = without(batch, batches.size(batch));
    for (std::size_t s = 0; s < shifts.size(); ++s) {
      const double square = std::pow(partial[s] - estimates.value[s], 2);
      shifts[s].squares += square;
      shifts[s].fourths += square * square;
    }
  }
  const double normal = normal_quantile(0.975);
  const double shrink = 1 - 1 / static_cast<double>(batches.count());
  std::vector<double> widening(batches.count());  // By degrees of freedom, filled as needed.
  for (const Shifts& shift : shifts) {
    const std::size_t freedom = shift.degrees_of_freedom(batches.count());
    if (widening[freedom] == 0) widening[freedom] = critical_t(freedom) / normal;
    estimates.error.push_back(widening[freedom] * std::sqrt(shrink * shift.squares));
  }
  return estimates;
}

double errors_to_differ(const Batches& batches, std::size_t tests) {
  const std::size_t freedom = batches.count() - 1;
  return normal_quantile(0.975) * critical_t(freedom, tests) / critical_t(freedom);
}

}  // namespace crowdspin::cooperation
