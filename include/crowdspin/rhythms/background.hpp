#pragma once

#include <optional>
#include <span>
#include <vector>

#include "crowdspin/rhythms/cycle.hpp"

namespace crowdspin::rhythms {

/// How busy each whole piece of the record is: the median over the channels of their mean
/// magnitude in it, relative to their usual one.
std::vector<double> activity_levels(const Matrix<double>& data, const Cycle& pieces);

/// What channels share beyond their cycle, in the model x(t) = g(t) m(t) + s(t) e(t). Here g is a
/// slow swell of all counts, and m a channel's profile over the cycle, with a second for weekends.
///
/// On busy days, and on working days, the profile stands out in every channel at once and locks
/// them. A shift of x parts those days and finds too few links; a shift of the residuals e does
/// not.
class Background {
 public:
  /// Weekends get their own profile only where that fits clearly better. Signed data has no swell.
  static Background fit(const Series& series, const Cycle& cycle);

  /// Whether the level varies by more than 15% among the cycles.
  [[nodiscard]] bool has_swell() const { return swell_ > 0.15; }
  /// The swell follows, and so holds, whatever the channels share at longer periods than this.
  [[nodiscard]] double shortest_swell() const;
  [[nodiscard]] bool has_weekend() const { return weekend_start_.has_value(); }

  /// e as [channel, sample], over the whole cycles.
  [[nodiscard]] const Matrix<double>& residuals() const { return residuals_; }
  /// Turns a channel's residuals into values.
  void restore(std::size_t channel, std::span<double> residuals) const;

 private:
  Background(const Matrix<double>& data, const Cycle& cycle, std::vector<double> level,
             std::optional<double> weekend_start);

  /// Calls `visit(sample, its place in the profile)` for the samples of all whole cycles.
  template <class Visit>
  void for_each_place(const Visit& visit) const;
  void fit_channel(std::size_t channel, std::span<const double> values);
  /// The median over the channels of the residual variance, relative to that of `other`.
  [[nodiscard]] double misfit_against(const Background& other) const;

  Cycle cycle_;
  std::optional<double> weekend_start_;  ///< In samples.
  std::vector<double> level_;
  std::vector<double> scale_;
  double swell_ = 0;        ///< The relative deviation of the level among cycles.
  Matrix<double> profile_;  ///< [channel, place]
  std::vector<double> misfit_;
  Matrix<double> residuals_;
};

}  // namespace crowdspin::rhythms
