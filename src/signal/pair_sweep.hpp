#pragma once

#include <functional>
#include <span>
#include <vector>

#include "crowdspin/signal/locking.hpp"
#include "signal/morlet.hpp"
#include "signal/pair_kernels.hpp"

namespace crowdspin::signal {

/// How locking is estimated at one period: the mean over a window is taken at `points` evenly
/// spaced times, about four a cycle.
struct PeriodPlan {
  PeriodPlan(double cycle_length, std::size_t samples, const LockingSettings& settings);

  /// The time from a window's first point to its centre.
  [[nodiscard]] double lead() const { return step * (points - 1) / 2; }
  /// The margin that the wavelet's level needs.
  [[nodiscard]] std::size_t margin() const { return wavelet.margin(lead() + 3 * step); }

  double period;
  Measure measure;
  Morlet wavelet;
  std::ptrdiff_t half_window;  ///< The whole samples that a window takes on each side.
  std::size_t points;
  double step;
  std::size_t hop;  ///< The points from one counted window to the next.
};

/// Takes every pair of channels through a period's windows, in tiles that stay in the cache.
class PairSweep {
 public:
  /// Channels `first` < `second` are linked at the bits of `links`, which starts at `row`.
  using LinkVisitor = std::function<void(std::size_t first, std::size_t second, std::size_t row,
                                         std::span<const RowBits> links)>;

  PairSweep(std::size_t channels, std::size_t most_points);

  static double bytes_needed(std::size_t channels, std::size_t most_points);

  /// Counts the usable windows, and those whose locking is `least` or more. The latter go into
  /// `histogram` too, unless it is empty. `usable` is [channel, row].
  LinkCount count(PeriodPlan& plan, const Pyramid& pyramid, const Matrix<RowBits>& usable,
                  double least, std::span<std::int64_t> histogram);

  /// Finds the links at every sample.
  void resolve(PeriodPlan& plan, const Pyramid& pyramid, const Matrix<RowBits>& usable,
               double threshold, const LinkVisitor& visit);

  /// The locking that `resolve` compares with its threshold; see Locking::measure.
  void measure(PeriodPlan& plan, const Pyramid& pyramid, const Matrix<RowBits>& usable,
               std::span<float> locking);

 private:
  /// Visits each pair in each tile, with the squared locking of the windows between which its
  /// samples lie.
  template <class Visit>
  void sweep_samples(PeriodPlan& plan, const Pyramid& pyramid, Visit visit);
  /// Filters the channels for `count` windows from the one centred at `centre`, and visits pairs.
  template <class Visit>
  void sweep_tile(PeriodPlan& plan, const Pyramid& pyramid, double centre, std::size_t hop,
                  std::size_t count, Visit visit);

  std::vector<ComplexRow> phasors_;
  std::vector<ComplexRow> sums_;
  std::vector<Row> squares_;
};

}  // namespace crowdspin::signal
