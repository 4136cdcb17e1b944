#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "crowdspin/flow/schedule.hpp"
#include "crowdspin/information/rotations.hpp"
#include "crowdspin/signal/correlation.hpp"

namespace crowdspin::flow {

/// A value for each sample, and zeros up to a whole number of vectors.
using Signal = std::vector<float>;

/// A channel's value `lag` samples before the target's.
struct Variable {
  std::size_t channel;
  std::size_t lag;

  bool operator==(const Variable&) const = default;
};

enum class Estimator : std::uint8_t { automatic, classes, gaussian, gaussian_ranks, neighbours };

inline constexpr std::size_t most_neighbours = 64;

struct Method {
  Estimator estimator = Estimator::automatic;
  bool prepares = true;  ///< Allows for cycles, trends, changes of spread and outliers.
  std::size_t neighbours = 4;
  std::size_t theiler = 0;

  [[nodiscard]] bool is_linear() const {
    return estimator == Estimator::gaussian || estimator == Estimator::gaussian_ranks;
  }
  [[nodiscard]] bool is_regression() const {
    return is_linear() || estimator == Estimator::automatic;
  }
};

/// The functions of a channel with which it enters a regression.
enum Shape : std::uint8_t {
  value,
  innovation,  ///< What the channel's last few values do not predict.
  rank,
  /// Polynomials of the rank and of the value, orthogonal to the value and to each other. The first
  /// is even, and the second odd.
  first_curve,
  trend = first_curve + 8,              ///< What was taken out of the value as a trend.
  first_recent_mean,                    ///< Over ever longer pasts.
  recent_size = first_recent_mean + 3,  ///< The recent mean of the first curve.
  shape_count
};
/// Sources are scanned in the shapes below this.
inline constexpr std::size_t scanned_shapes = first_curve + 3;

/// A signal as the scans of all lags need it.
struct Transformed {
  signal::Correlator::Spectrum values;
  signal::Correlator::Spectrum squares;
  double energy = 0;  ///< The sum of the squares.
};

struct Channel {
  [[nodiscard]] bool varies() const { return !shapes[value].empty(); }

  Signal present;  ///< 1 or 0.
  /// Without cycles and trend, with a variance of 1, and 0 in gaps. Empty if nothing is left.
  std::array<Signal, shape_count> shapes;
  std::array<Transformed, scanned_shapes> spectra;
  Signal whole;        ///< The value with its cycles and trend.
  Signal steady;       ///< The value over its changing spread, with ties parted, and NaN in gaps.
  Signal dither;       ///< Noise that spreads tied values over the room between them.
  double quantum = 0;  ///< That room, which is 0 for continuous values.
  std::vector<double> memory;  ///< The weights of the last values in `innovation`.

  // For the summary.
  double power = 1;  ///< To which the input was raised to steady its spread; 0 is the logarithm.
  bool has_trend = false;
  bool follows_clock = false;  ///< By a trend or by the schedule.
};

/// The channels, and after them the covariates, in the forms that the estimators use.
class Record {
 public:
  Record(const Series& series, Schedule clock, const Method& chosen, const RandomKey& key);

  static double bytes_needed(std::size_t channels, std::size_t samples);

  const Channel& operator[](std::size_t channel) const { return all_[channel]; }
  [[nodiscard]] std::size_t channels() const { return channels_; }
  [[nodiscard]] std::size_t with_covariates() const { return all_.size(); }
  /// As against the target's own past and the covariates.
  [[nodiscard]] bool is_source(std::size_t channel, std::size_t target) const {
    return channel != target && channel < channels_;
  }
  [[nodiscard]] std::size_t samples() const { return samples_; }
  [[nodiscard]] Signal zeros() const { return Signal((samples_ + 15) / 16 * 16); }

  /// `values` delayed by `lag`, with 0 where that would reach into an earlier segment.
  [[nodiscard]] Signal delayed(const Signal& values, std::size_t lag) const;
  /// 1 at the samples at which the target and all `variables` are present, and else 0.
  [[nodiscard]] Signal complete(std::size_t target, std::span<const Variable> variables) const;

  Schedule schedule;
  Method method;
  std::size_t circle;   ///< Around which sources are rotated. It holds all samples.
  RandomKey pilot_key;  ///< For the rotations that put estimates on one scale.
  /// Each channel's classes, for that estimator. Unless they are the input's own, they are too
  /// coarse to be conditions, which are then taken out by regression.
  std::vector<information::Symbols> symbols;
  bool symbols_are_input = false;

 private:
  std::size_t channels_;
  std::size_t samples_;
  std::vector<Channel> all_;
};

}  // namespace crowdspin::flow
