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
double critical_t(const Batches& batches, std::size_t tests) {
  if (batches.count() < 2) return missing;
  return student_quantile(1 - 0.025 / static_cast<double>(tests),
                          static_cast<double>(batches.count() - 1));
}

double error_widening(const Batches& batches) {
  return critical_t(batches, 1) / normal_quantile(0.975);
}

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
  std::vector<double> squares(estimates.value.size());
  for (std::size_t batch = 0; batches.count() > 1 && batch < batches.count(); ++batch) {
    const std::vector<double> partial = without(batch, batches.size(batch));
    for (std::size_t s = 0; s < squares.size(); ++s) {
      squares[s] += std::pow(partial[s] - estimates.value[s], 2);
    }
  }
  const auto count = static_cast<double>(batches.count());
  const double factor = error_widening(batches) * std::sqrt((count - 1) / count);
  for (const double sum : squares) estimates.error.push_back(factor * std::sqrt(sum));
  return estimates;
}

double errors_to_differ(const Batches& batches, std::size_t tests) {
  return critical_t(batches, tests) / error_widening(batches);
}

}  // namespace crowdspin::cooperation
