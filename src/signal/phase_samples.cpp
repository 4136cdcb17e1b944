// The parts of Locking that hand out the wavelet's coefficients.

#include <algorithm>
#include <cmath>

#include "signal/locking_state.hpp"

namespace crowdspin::signal {

std::size_t PhaseSamples::point_at(double sample) const {
  return static_cast<std::size_t>(std::clamp<double>(std::ceil(sample / step), 0, points()));
}

PhaseSamples Locking::State::sample(std::size_t period, double points_a_cycle, Filter filter) {
  load_rest();
  PeriodPlan& plan = plans.at(period);
  activity.find_observed(plan.period,
                         std::lround(wavelet_reach(plan.period, settings.wavelet_width)), usable);
  const std::size_t length = pyramid.segment_length();
  const auto count =
      std::min(length, static_cast<std::size_t>(std::ceil(length * points_a_cycle / plan.period)));
  PhaseSamples samples{{data.rows(), segment_count * count}, static_cast<double>(length) / count};

  constexpr std::size_t tile = 256;
  std::vector<ComplexRow> rows(data.rows() * std::min(tile, count));
  for (std::size_t done = 0; done < count; done += tile) {
    const Times times{done * samples.step, samples.step, std::min(tile, count - done)};
    (plan.wavelet.*filter)(pyramid, times, rows.data());
    for (std::size_t c = 0; c < data.rows(); ++c) {
      for (std::size_t k = 0; k < times.count; ++k) {
        const ComplexRow& row = rows[c * times.count + k];
        const RowBits observed = usable(c, static_cast<std::size_t>(times.at(k)));
        for (std::size_t lane = 0; lane < segment_count; ++lane) {
          if (((observed >> lane) & 1) == 0) continue;
          samples.values(c, lane * count + done + k) = {row.real.lanes[lane],
                                                        row.imaginary.lanes[lane]};
        }
      }
    }
  }
  return samples;
}

PhaseSamples Locking::coefficients(std::size_t period, double points_a_cycle) {
  return state_->sample(period, points_a_cycle, &Morlet::coefficients);
}

PhaseSamples Locking::phasors(std::size_t period, double points_a_cycle) {
  return state_->sample(period, points_a_cycle, &Morlet::phasors);
}

}  // namespace crowdspin::signal
