#include "crowdspin/cooperation/batches.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/cooperation/chains.hpp"
#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::cooperation {
namespace {

std::size_t largest_batch(std::size_t temperatures) {
  return std::max<std::size_t>(word_lanes / temperatures, 1);
}

/// The two-sided 5% point of Student's t, corrected for `tests`.
double critical_t(std::size_t degrees_of_freedom, std::size_t tests = 1) {
  if (degrees_of_freedom == 0) return missing;
  return student_quantile(1 - 0.025 / static_cast<double>(tests),
                          static_cast<double>(degrees_of_freedom));
}

/// How far a statistic moves: sums over the batches of powers of its shift when one is left out.
struct Shifts {
  double squares = 0;
  double fourths = 0;
  double unseen = 0;  ///< The largest shift that an unseen outcome makes.

  /// Satterthwaite's rule. Normal shifts have all B - 1 degrees of freedom, but a variance that
  /// rests on one outlying batch has about two.
  [[nodiscard]] std::size_t degrees_of_freedom(std::size_t batches) const {
    const auto count = static_cast<double>(batches);
    const double excess_kurtosis = count * fourths / (squares * squares) - 3;
    if (!std::isfinite(excess_kurtosis) || excess_kurtosis <= 0) return batches - 1;
    return std::lround(1 / (1 / (count - 1) + excess_kurtosis / (2 * count)));
  }
};

/// Half of the interval is Student's t times the standard error and the shift by an unseen outcome,
/// added in quadrature. That is how Wilson's interval treats a proportion.
std::vector<double> errors_from(std::span<const Shifts> shifts, std::size_t batches) {
  const double normal = normal_quantile(0.975);
  const double shrink = 1 - 1 / static_cast<double>(batches);
  std::vector<double> t(batches);  // By degrees of freedom, filled as needed.
  std::vector<double> errors;
  for (const Shifts& shift : shifts) {
    const std::size_t freedom = shift.degrees_of_freedom(batches);
    if (t[freedom] == 0) t[freedom] = critical_t(freedom);
    const double seen = t[freedom] * std::sqrt(shrink * shift.squares);
    errors.push_back(std::sqrt(seen * seen + shift.unseen * shift.unseen) / normal);
  }
  return errors;
}

}  // namespace

Batches::Batches(std::size_t replicas, std::size_t temperatures, std::size_t at_least,
                 bool own_groups)
    : replicas_(replicas), own_groups_(own_groups) {
  const std::size_t largest = largest_batch(temperatures);
  const std::size_t fewest_batches = own_groups ? 16 : 8;
  count_ =
      std::min(replicas, std::max({(replicas + largest - 1) / largest, fewest_batches, at_least}));
}

double Batches::unseen_chance() const {
  return 1 - std::pow(0.05, 1 / static_cast<double>(own_groups_ ? count_ : replicas_));
}

std::size_t default_replicas(std::size_t temperatures, std::uint64_t steps, std::size_t nodes) {
  constexpr std::uint64_t short_run = 20'000;
  constexpr std::size_t small_group = 100;
  return largest_batch(temperatures) * (steps <= short_run && nodes <= small_group ? 256 : 32);
}

Estimates Estimates::exact(std::vector<double> values) {
  const std::vector<double> none(values.size());
  return {std::move(values), none, none};
}

void Estimates::append(const Estimates& more) {
  for (const auto part : {&Estimates::value, &Estimates::error, &Estimates::standard_error}) {
    crowdspin::append(this->*part, more.*part);
  }
}

std::vector<double> ratios(std::span<const double> means) {
  constexpr double rounding = 1e-13;
  std::vector<double> values(means.size() / 2);
  for (std::size_t k = 0; k < values.size(); ++k) {
    const double divisor = means[values.size() + k];
    values[k] = divisor > rounding ? means[k] / divisor : missing;
  }
  return values;
}

Estimates jackknife(const Batches& batches, const Matrix<double>& batch_means,
                    const Matrix<double>& unseen, const Statistics& statistics) {
  const auto replicas = static_cast<double>(batches.replicas());
  std::vector<double> means(batch_means.columns());
  for (std::size_t batch = 0; batch < batches.count(); ++batch) {
    const auto size = static_cast<double>(batches.size(batch));
    for (std::size_t q = 0; q < means.size(); ++q) means[q] += size * batch_means(batch, q);
  }
  for (double& mean : means) mean /= replicas;
  // The statistics if `row` had this share in the means. A negative share takes a batch out.
  const auto mixed_with = [&](std::span<const double> row, double share) {
    std::vector<double> mixed = means;
    for (std::size_t q = 0; q < mixed.size(); ++q) mixed[q] += share * (row[q] - means[q]);
    return statistics ? statistics(mixed) : mixed;
  };

  Estimates estimates{mixed_with(means, 0), {}};
  std::vector<Shifts> shifts(estimates.value.size());
  for (std::size_t batch = 0; batches.count() > 1 && batch < batches.count(); ++batch) {
    const auto size = static_cast<double>(batches.size(batch));
    const std::vector<double> partial =
        mixed_with(batch_means.row(batch), size / (size - replicas));
    for (std::size_t s = 0; s < shifts.size(); ++s) {
      const double square = std::pow(partial[s] - estimates.value[s], 2);
      shifts[s].squares += square;
      shifts[s].fourths += square * square;
    }
  }
  for (std::size_t outcome = 0; outcome < unseen.rows(); ++outcome) {
    const std::vector<double> moved = mixed_with(unseen.row(outcome), batches.unseen_chance());
    for (std::size_t s = 0; s < shifts.size(); ++s) {
      shifts[s].unseen = std::fmax(shifts[s].unseen, std::abs(moved[s] - estimates.value[s]));
    }
  }
  estimates.error = errors_from(shifts, batches.count());
  const double shrink =
      batches.count() > 1 ? 1 - 1 / static_cast<double>(batches.count()) : missing;
  estimates.standard_error =
      each(shifts, [&](const Shifts& shift) { return std::sqrt(shrink * shift.squares); });
  return estimates;
}

double errors_to_differ(const Batches& batches, std::size_t tests) {
  const std::size_t freedom = batches.count() - 1;
  return normal_quantile(0.975) * critical_t(freedom, tests) / critical_t(freedom);
}

}  // namespace crowdspin::cooperation
