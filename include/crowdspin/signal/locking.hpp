#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "crowdspin/core/matrix.hpp"
#include "crowdspin/core/random.hpp"

// The locking of channels i and j at a period and a time is |mean of exp(i (theta_i - theta_j))|
// over a centred window, where theta is the phase of a Morlet wavelet. A pair is *usable* where
// both channels are active and the window meets neither an end of a segment nor a gap that lasts
// a period or more. A *link* is a usable pair whose locking reaches the period's threshold.

namespace crowdspin::signal {

class SurrogateMaker;

/// What is made of m, the mean of exp(i (theta_i - theta_j)).
enum class Measure : std::uint8_t {
  locking,  ///< |m|
  lagged    ///< |Im m| / sqrt(1 - (Re m)^2), the ciPLV of Bruna et al. (2018)
};

/// Keeps the lagged measure at 0 for channels that are the same.
inline constexpr float least_lagged_denominator = 1e-3F;

/// Lengths are in samples.
struct LockingSettings {
  std::vector<double> periods;
  double window_cycles = 8;
  double wavelet_width = 1;  ///< The deviation of the wavelet's Gaussian, in periods.
  /// A channel without negative values is active where its moving mean over `activity_window`
  /// reaches `activity_level` times its overall mean. A level of 0 leaves only gaps inactive.
  double activity_window = 30;
  double activity_level = 0.25;
  double threshold_quantile = 0.99;
  Measure measure = Measure::locking;
  std::vector<std::size_t> segment_starts = {};  ///< As in a Series.
};

inline constexpr double shortest_usable_period = 2;
double longest_usable_period(std::size_t samples, double window_cycles);

/// The length of one period's histogram of locking, which spans 0 to 1.
inline constexpr std::size_t locking_bins = 1024;

/// The threshold from one period's histogram, summed over surrogates. NaN if no pair was ever
/// usable; such a threshold gives no links.
double link_threshold(std::span<const std::int64_t> histogram, const LockingSettings& settings);

/// Of (pair, time) samples, taken about once a cycle.
struct LinkCount {
  std::int64_t links = 0;
  std::int64_t usable = 0;
};

struct Spins {
  Matrix<std::uint8_t> up;           ///< [channel, sample]: 1 while the channel has a link, else 0.
  std::vector<std::uint8_t> inside;  ///< 1 where the window lies inside one segment.
};

/// Numbers of pairs at each sample.
struct LinkTrace {
  std::vector<std::uint32_t> links;
  std::vector<std::uint32_t> usable;
  std::int64_t changes = 0;  ///< How often a link began or ended while its pair was usable.
};

/// Channels `first` < `second` are linked from sample `begin` up to, but not including, `end`.
struct LinkEpisode {
  std::uint32_t first;
  std::uint32_t second;
  std::uint32_t begin;
  std::uint32_t end;

  bool operator==(const LinkEpisode&) const = default;
};

/// The channels' wavelet coefficients at evenly spaced points in time.
struct PhaseSamples {
  /// [channel, point]. 0 where the wavelet feels an end of a segment, or a long gap.
  Matrix<std::complex<float>> values;
  double step = 1;  ///< Point k is at sample k * step.

  [[nodiscard]] std::size_t channels() const { return values.rows(); }
  [[nodiscard]] std::size_t points() const { return values.columns(); }
  /// The first point at or after `sample`.
  [[nodiscard]] std::size_t point_at(double sample) const;
};

/// The samples to each side within which a wavelet feels an end of the record.
inline double wavelet_reach(double period, double width) { return 1.5 * width * period; }

/// One thread's workspace: load a series, then ask about it one period at a time. Data and
/// surrogates take the same path. Every `period` below is an index into the settings' periods.
class Locking {
 public:
  /// Starts with `data` [channel, sample], which must outlive this. Refuses unusable periods.
  Locking(const Matrix<double>& data, const LockingSettings& settings);
  Locking(Locking&&) noexcept;
  Locking& operator=(Locking&&) noexcept;
  ~Locking();

  static double bytes_needed(std::size_t channels, std::size_t samples,
                             const LockingSettings& settings);
  /// Those, on 16 numbers each, that counting the links at every period takes.
  static double multiply_adds(std::size_t channels, std::size_t samples,
                              const LockingSettings& settings);
  /// A rough time to load a series and count them.
  static double seconds_needed(std::size_t channels, std::size_t samples,
                               const LockingSettings& settings);

  /// The data again, or a stand-in of its shape.
  void load(const Matrix<double>& values);
  void load_surrogate(SurrogateMaker& maker, const RandomKey& key);
  /// Any other stand-in for one channel of the data.
  void load_channel(std::size_t channel, std::span<const double> values);

  /// Adds the locking of all usable pairs to `histogram`, which has `locking_bins` entries.
  void add_histogram(std::size_t period, std::span<std::int64_t> histogram);
  LinkCount count_links(std::size_t period, double threshold);

  /// At about `points_a_cycle`, whether or not the channels are active.
  PhaseSamples coefficients(std::size_t period, double points_a_cycle);
  /// The same at unit length, or near 0 where a channel is silent.
  PhaseSamples phasors(std::size_t period, double points_a_cycle);

  // These resolve every sample.
  /// Fills [channel, partner, sample], with NaN where a pair is not usable and on the diagonal.
  void measure(std::size_t period, std::span<float> locking);
  Spins spins(std::size_t period, double threshold);
  LinkTrace trace_links(std::size_t period, double threshold);
  /// Sorted by pair, then by time.
  std::vector<LinkEpisode> link_episodes(std::size_t period, double threshold);
  /// [channel, sample]: 1 where the channel is observed and active.
  [[nodiscard]] Matrix<std::uint8_t> activity();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace crowdspin::signal
