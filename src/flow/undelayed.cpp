#include <algorithm>
#include <cmath>

#include "crowdspin/core/statistics.hpp"
#include "crowdspin/flow/links.hpp"
#include "flow/prepare.hpp"
#include "flow/probes.hpp"
#include "flow/products.hpp"

namespace crowdspin::flow {
namespace {

/// A channel after a filter that it shares with another.
struct Filtered {
  Filtered(const Record& record, std::size_t index, std::span<const double> filter)
      : values(record[index].shapes[value]),
        sizes(values.size()),
        level(values.size()),
        even(record[index].shapes[first_curve]) {
    const Channel& channel = record[index];
    float recent = 0;
    float longer = 0;
    for (std::size_t t = 0; t < level.size(); ++t) {
      recent += (values[t] - recent) / 8;
      longer += (values[t] - longer) / 40;
      level[t] = recent - longer;
    }
    Signal used = channel.present;
    for (std::size_t lag = 1; lag <= filter.size(); ++lag) {
      subtract_sums({record.delayed(channel.shapes[value], lag).data()}, filter.subspan(lag - 1),
                    {&values, 1});
      if (lag <= 2) multiply(used, record.delayed(channel.present, lag));
    }
    multiply(values, used);
    std::ranges::transform(values, sizes.begin(), [](float x) { return std::sqrt(std::abs(x)); });
    const double usual = inner_product(sizes, used) / inner_product(used, used);
    for (std::size_t t = 0; t < sizes.size(); ++t) sizes[t] = sizes[t] / usual - used[t];
  }

  Signal values;
  Signal sizes;  ///< Relative to their mean.
  Signal level;  ///< The recent mean, less a longer one, whose swings would only add noise.
  Signal even;
};

/// One product of a later and an earlier series, from source to target and the other way round.
class BothWays {
 public:
  BothWays(const Record& record, std::size_t lag, std::array<const Signal*, 2> of_target,
           std::array<const Signal*, 2> of_source)
      : forward_(batch_sums(record, *of_target[0], *of_source[1], lag)),
        backward_(batch_sums(record, *of_source[0], *of_target[1], lag)) {}

  [[nodiscard]] bool goes_forward() const {
    return std::abs(mean(forward_)) > 3 * standard_error(forward_);
  }

  /// By Wilcoxon's signed ranks of the batches, so that one great wave does not decide.
  [[nodiscard]] double p_value() const {
    const double sign = std::copysign(1.0, mean(forward_) + mean(backward_));
    std::vector<double> excess(batches);
    for (std::size_t k = 0; k < batches; ++k) excess[k] = sign * (forward_[k] - backward_[k]);
    std::erase(excess, 0.0);
    std::ranges::sort(excess, {}, [](double x) { return std::abs(x); });
    double sum = 0;
    double squares = 1e-9;
    for (std::size_t rank = 1; rank <= excess.size(); ++rank) {
      sum += std::copysign(rank, excess[rank - 1]);
      squares += rank * rank;
    }
    return std::erfc(sum / std::sqrt(2 * squares));  // Both tails, as the data chose the sign.
  }

 private:
  static constexpr std::size_t batches = 32;

  static std::vector<double> batch_sums(const Record& record, const Signal& later,
                                        const Signal& earlier, std::size_t lag) {
    std::vector<double> sums(batches);
    if (earlier.empty()) return sums;
    const Signal terms = product(later, record.delayed(earlier, lag));
    for (std::size_t t = 0; t < record.samples(); ++t)
      sums[t * batches / record.samples()] += terms[t];
    return sums;
  }

  std::vector<double> forward_;
  std::vector<double> backward_;
};

}  // namespace

ResidualSpectra::ResidualSpectra(const Residual& residual, std::size_t circle) {
  signal::Correlator correlator(circle);
  Signal used = residual.ranks;
  for (float& x : used) x = is_missing(x) ? 0 : 1;
  for (std::size_t degree = 0; degree < parts.size(); ++degree) {
    Signal part = degree == 0 ? residual.scaled : residual.ranks;
    for (float& x : part) x = degree == 0 ? x : is_missing(x) ? 0 : rank_polynomial(degree, x);
    parts[degree] = transformed(part, correlator);
    expected_squares[degree] =
        expected_squares_of(part, used, inner_product(used, used), correlator);
  }
}

std::vector<float> joint_evidence(const ResidualSpectra& first, const ResidualSpectra& second,
                                  signal::Correlator& correlator) {
  std::vector<float> best(correlator.circle(), -INFINITY);
  const float log_share = -std::log(first.parts.size());
  for (std::size_t k = 0; k < first.parts.size(); ++k) {
    raise_to_probe(first.parts[k], first.expected_squares[k], second.parts[k], log_share,
                   correlator, best);
  }
  return best;
}

double rank_correlation(const Residual& first, const Residual& second) {
  double sum = 0;
  double terms = 0;
  for (std::size_t t = 0; t < first.ranks.size(); ++t) {
    if (is_missing(first.ranks[t] * second.ranks[t])) continue;
    sum += first.ranks[t] * second.ranks[t];
    ++terms;
  }
  return 12 * sum / std::max(1.0, terms);
}

Direction test_direction(const Record& record, Variable source, std::size_t target) {
  if (!record[source.channel].varies() || !record[target].varies()) return {};
  std::vector<double> filter = record[target].memory;
  filter.resize(std::min(filter.size(), record[source.channel].memory.size()));
  for (std::size_t k = 0; k < filter.size(); ++k) {
    filter[k] = (filter[k] + record[source.channel].memory[k]) / 2;
  }
  const Filtered y(record, target, filter);
  const Filtered x(record, source.channel, filter);
  const auto both_ways = [&](const auto later, const auto earlier) {
    return BothWays(record, source.lag, {&(y.*later), &(y.*earlier)}, {&(x.*later), &(x.*earlier)});
  };
  const BothWays of_level = both_ways(&Filtered::level, &Filtered::level);
  std::array products{both_ways(&Filtered::values, &Filtered::values), of_level};
  // Only covariances are sure to be symmetric, so other products decide only where there is none.
  if (std::ranges::none_of(products, &BothWays::goes_forward)) {
    const std::array others{both_ways(&Filtered::values, &Filtered::even),
                            both_ways(&Filtered::sizes, &Filtered::sizes)};
    if (std::ranges::any_of(others, &BothWays::goes_forward)) products = others;
  }
  return {2 * std::min(products[0].p_value(), products[1].p_value()), of_level.p_value()};
}

}  // namespace crowdspin::flow
