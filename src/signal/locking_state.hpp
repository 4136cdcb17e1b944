#pragma once

#include <vector>

#include "crowdspin/signal/locking.hpp"
#include "signal/activity.hpp"
#include "signal/pair_sweep.hpp"
#include "signal/pyramid.hpp"

namespace crowdspin::signal {

struct Locking::State {
  State(const Matrix<double>& series, const LockingSettings& chosen);

  void load(std::size_t channel, std::span<const double> values);
  /// Loads the data into the channels that hold nothing yet.
  void load_rest();

  /// Fills `usable` for a period.
  PeriodPlan& prepare(std::size_t period) {
    load_rest();
    PeriodPlan& plan = plans.at(period);
    activity.find_usable(plan.period, plan.half_window, usable);
    return plan;
  }

  using Filter = void (Morlet::*)(const Pyramid&, Times, ComplexRow*);
  PhaseSamples sample(std::size_t period, double points_a_cycle, Filter filter);

  const Matrix<double>& data;
  LockingSettings settings;
  std::vector<PeriodPlan> plans;
  std::vector<bool> loaded;
  Pyramid pyramid;
  Activity activity;
  Matrix<RowBits> usable;  ///< [channel, row]
  PairSweep sweep;
};

}  // namespace crowdspin::signal
