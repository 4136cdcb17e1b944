#pragma once

#include <span>
#include <vector>

#include "crowdspin/signal/locking.hpp"
#include "signal/gaps.hpp"
#include "signal/pyramid.hpp"

namespace crowdspin::signal {

/// When each channel is active, and when its windows are usable.
class Activity {
 public:
  Activity(const Matrix<double>& data, std::size_t segment_length, const LockingSettings& settings);

  /// Judges the channel that `pyramid` loaded last.
  void load(std::size_t channel, const Pyramid& pyramid, Scale scale, std::vector<Gap> gaps);

  /// [channel, row]
  [[nodiscard]] const Matrix<RowBits>& active() const { return active_; }

  /// The rows whose windows, which reach `half_window` samples to each side, lie in one segment.
  [[nodiscard]] std::vector<RowBits> inside(std::ptrdiff_t half_window) const;
  /// Fills `out` [channel, row] with those that meet no long gap either.
  void find_observed(double period, std::ptrdiff_t half_window, Matrix<RowBits>& out) const;
  /// The same where the channel is active too.
  void find_usable(double period, std::ptrdiff_t half_window, Matrix<RowBits>& out) const;

 private:
  std::size_t samples_;
  std::size_t window_;
  double level_;
  std::vector<std::size_t> segment_starts_;
  std::vector<bool> always_active_;
  Matrix<RowBits> active_;
  std::vector<std::vector<Gap>> gaps_;  ///< Of each channel, the longest first.
};

}  // namespace crowdspin::signal
