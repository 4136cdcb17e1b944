#include "flow/prepare.hpp"

#include <algorithm>
#include <numeric>

#include "crowdspin/signal/ranks.hpp"
#include "flow/baseline.hpp"
#include "flow/least_squares.hpp"
#include "flow/probes.hpp"
#include "flow/scale.hpp"
#include "flow/spread.hpp"

namespace crowdspin::flow {
namespace {

/// A linear prediction from the last few samples, at the samples that have them all.
struct Autoregression {
  Signal residuals;
  std::vector<double> weights;
};

class Preparation {
 public:
  Preparation(std::vector<double> values, const Record& record, Channel& channel)
      : values_(std::move(values)), record_(record), channel_(channel), used_(channel.present) {
    // As many lags as leave a quarter of the samples.
    const auto count = [](const Signal& used) {
      return std::reduce(used.begin(), used.end(), 0.0);
    };
    const double present = count(used_);
    while (order_ < std::min(8.0, present / 20)) {
      Signal fewer = product(used_, record.delayed(channel.present, order_ + 1));
      if (count(fewer) < present / 4) break;
      used_ = std::move(fewer);
      ++order_;
    }
    rows_ = count(used_);
  }

  /// Returns false if the baseline is all there is.
  bool take_value() {
    Baseline::Fit fit{values_, {}};
    if (record_.method.prepares) fit = choose_baseline();
    Signal rest = signal_of(fit.rest);
    const double spread = root_mean_square(rest);
    channel_.follows_clock = spread < 1 - 1e-4;
    if (spread < 1e-6) return false;
    channel_.shapes[value] = scaled(std::move(rest), 1 / spread);
    channel_.whole = scaled(signal_of(values_), 1 / spread);
    channel_.quantum = quantum_of(values_) / spread;
    channel_.has_trend = !fit.level.empty();
    if (channel_.has_trend) channel_.shapes[trend] = signal_of(fit.level);
    Autoregression own = predict(channel_.shapes[value]);
    channel_.memory = std::move(own.weights);
    residuals_ = std::move(own.residuals);
    channel_.shapes[innovation] = normalized(residuals_, 1e-6);
    return true;
  }

  void take_curves() {
    const std::vector<double> ranks = signal::centred_ranks(values_);
    const auto shape_of = [&](const auto& function) {
      std::vector<double> shaped(values_.size());
      for (std::size_t t = 0; t < shaped.size(); ++t) {
        shaped[t] = is_missing(values_[t]) ? missing : function(values_[t], ranks[t]);
      }
      if (!standardize(shaped)) return record_.zeros();
      if (!record_.method.prepares) return signal_of(shaped);
      return signal_of(Baseline(shaped, record_.schedule).fit(pieces_).rest);
    };
    const auto of_rank = [&](int degree) {
      return shape_of([degree](double, double r) { return rank_polynomial(degree, r); });
    };
    const Signal plain_rank = of_rank(1);
    channel_.shapes[rank] = normalized(plain_rank, 1e-3);
    std::vector<Signal> earlier{channel_.shapes[value]};
    std::size_t shape = first_curve;
    for (const Signal& curve :
         {of_rank(2), of_rank(3), of_rank(4), plain_rank,
          shape_of([](double x, double) { return x * x; }),
          shape_of([](double x, double) { return x * x * x; }), of_rank(5), of_rank(6)}) {
      Signal rest = curve;
      for (const Signal& other : earlier) {
        const double weight = inner_product(rest, other) / inner_product(other, other);
        subtract_sums({other.data()}, {&weight, 1}, {&rest, 1});
      }
      rest = normalized(std::move(rest), 1e-3);
      if (!rest.empty()) earlier.push_back(rest);
      channel_.shapes[shape++] = std::move(rest);
    }
  }

  /// These follow a level that wanders or steps, from the past alone.
  void take_recent_means() {
    std::size_t shape = first_recent_mean;
    for (const float memory : {8, 40, 200}) channel_.shapes[shape++] = recent_mean(value, memory);
    channel_.shapes[recent_size] = recent_mean(first_curve, 12);
  }

  /// Nearest neighbours need distinct distances, so tied values get a little noise.
  void take_steady_values(Random& random) {
    Signal& steady = channel_.steady = channel_.shapes[value];
    if (record_.method.prepares) {
      const Signal spread = expected_spread(residuals_, used_, channel_.quantum, record_.schedule);
      std::ranges::transform(steady, spread, steady.begin(), std::divides());
      steady = normalized(std::move(steady), 0);
    }
    std::vector<float> sorted = steady;
    std::ranges::sort(sorted.begin(), sorted.begin() + values_.size());
    for (std::size_t t = 0; t < values_.size(); ++t) {
      const auto equal =
          std::equal_range(sorted.begin(), sorted.begin() + values_.size(), steady[t]);
      if (equal.second - equal.first > 2) steady[t] += 1e-3 * (random.uniform() - 0.5);
      if (channel_.present[t] == 0) steady[t] = NAN;
    }
  }

 private:
  [[nodiscard]] Signal signal_of(std::span<const double> values) const {
    Signal signal = record_.zeros();
    std::ranges::transform(values, signal.begin(), [](double x) { return is_missing(x) ? 0 : x; });
    return signal;
  }

  /// Empty if the record is too short for it.
  [[nodiscard]] Signal recent_mean(Shape shape, float memory) const {
    if (10 * memory > rows_ || channel_.shapes[shape].empty()) return {};
    Signal means = record_.zeros();
    for (const rhythms::Segment segment : record_.schedule.segments) {
      float recent = 0;
      float share = 0;
      for (std::size_t t = segment.begin; t < segment.end; ++t) {
        recent += (channel_.shapes[shape][t] - recent) / memory;
        share += (channel_.present[t] - share) / memory;
        means[t] = recent / std::max(share, 0.1F / memory);
      }
    }
    return means;
  }

  static Signal scaled(Signal signal, double factor) {
    for (float& x : signal) x *= static_cast<float>(factor);
    return signal;
  }

  [[nodiscard]] double root_mean_square(const Signal& signal) const {
    return std::sqrt(inner_product(signal, signal) /
                     inner_product(channel_.present, channel_.present));
  }

  /// Empty if it is no larger than `least`.
  [[nodiscard]] Signal normalized(Signal signal, double least) const {
    const double size = root_mean_square(signal);
    return size > least ? scaled(std::move(signal), 1 / size) : Signal();
  }

  [[nodiscard]] Autoregression predict(const Signal& series) const {
    std::vector<Signal> columns;
    for (std::size_t lag = 1; lag <= order_; ++lag) {
      columns.push_back(product(record_.delayed(series, lag), used_));
    }
    columns.push_back(used_);
    Signal residuals = product(series, used_);
    const Matrix<double> weights = LeastSquares(std::move(columns)).project_out({&residuals, 1});
    return {std::move(residuals), {weights.flat().begin(), weights.flat().end() - 1}};
  }

  /// A trend is fitted to the future too, and so leaks a little of it into the past. It is taken
  /// out only as finely as the channel's own memory fails to account for it.
  Baseline::Fit choose_baseline() {
    constexpr double cost_of_freedom = 8;
    const Baseline baseline(values_, record_.schedule);
    const double finest = std::min(128.0, std::sqrt(rows_) / 1.5);
    Baseline::Fit best;
    double least_cost = INFINITY;
    for (std::size_t pieces = 0; pieces <= finest; pieces = std::max<std::size_t>(1, 2 * pieces)) {
      Baseline::Fit fit = baseline.fit(pieces);
      const Signal residuals = predict(signal_of(fit.rest)).residuals;
      // Less than this is rounding.
      const double squares = inner_product(residuals, residuals) + 1e-12 * rows_;
      const double cost = rows_ * std::log(squares) + cost_of_freedom * fit.freedom;
      if (cost >= least_cost) continue;
      least_cost = cost;
      best = std::move(fit);
      pieces_ = pieces;
    }
    return best;
  }

  std::vector<double> values_;
  const Record& record_;
  Channel& channel_;
  Signal used_;  ///< The samples of the autoregression.
  std::size_t order_ = 0;
  double rows_ = 0;
  std::size_t pieces_ = 0;
  Signal residuals_;
};

}  // namespace

Channel prepare_channel(std::span<const double> input, const Record& record, const RandomKey& key) {
  const Method& method = record.method;
  Channel channel;
  channel.present = record.zeros();
  std::ranges::transform(input, channel.present.begin(), [](double x) { return !is_missing(x); });
  std::vector<double> values(input.begin(), input.end());
  if (method.estimator == Estimator::gaussian_ranks) {
    take_normal_scores(values);
  } else if (method.prepares) {
    const std::vector<std::size_t>& repeats = record.schedule.repeats;
    channel.power = steady_the_spread(values, repeats.size() > 1 ? repeats[1] : 0);
    pull_in_outliers(values);
  }
  if (!standardize(values)) return channel;

  Preparation preparation(std::move(values), record, channel);
  if (!preparation.take_value()) return channel;
  Random random(key);
  if (!method.is_linear()) preparation.take_curves();
  if (method.prepares) preparation.take_recent_means();
  if (method.estimator == Estimator::neighbours) preparation.take_steady_values(random);
  channel.dither = record.zeros();
  for (float& x : channel.dither) x = channel.quantum * (random.uniform() - 0.5);
  signal::Correlator correlator(record.circle);
  for (std::size_t shape = 0; shape < scanned_shapes; ++shape) {
    if (channel.shapes[shape].empty()) continue;
    channel.spectra[shape] = transformed(channel.shapes[shape], correlator);
  }
  return channel;
}

}  // namespace crowdspin::flow
