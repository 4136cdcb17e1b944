// The parts of Locking that resolve every sample.

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

#include "signal/locking_state.hpp"

namespace crowdspin::signal {
namespace {

Matrix<std::uint8_t> unpack_channels(const Matrix<RowBits>& bits, std::size_t samples) {
  Matrix<std::uint8_t> result(bits.rows(), samples);
  for (std::size_t channel = 0; channel < bits.rows(); ++channel) {
    unpack_samples(bits.row(channel), result.row(channel));
  }
  return result;
}

/// Calls `visit` with each run of a pair's links, cut where a tile or a segment ends.
template <class Visit>
PairSweep::LinkVisitor visit_runs(std::size_t segment_length, Visit visit) {
  return [=](std::size_t first, std::size_t second, std::size_t start,
             std::span<const RowBits> links) {
    std::array<std::uint32_t, segment_count> begins{};
    RowBits before = 0;
    for (std::size_t row = 0; row <= links.size(); ++row) {
      const RowBits now = row < links.size() ? links[row] : 0;
      if (now == before) continue;
      for (unsigned changed = now ^ before; changed != 0; changed &= changed - 1) {
        const int segment = std::countr_zero(changed);
        const auto sample = static_cast<std::uint32_t>(segment * segment_length + start + row);
        if ((before >> segment) & 1) {
          visit(LinkEpisode{static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second),
                            begins[segment], sample});
        }
        begins[segment] = sample;
      }
      before = now;
    }
  };
}

}  // namespace

Matrix<std::uint8_t> Locking::activity() {
  state_->load_rest();
  return unpack_channels(state_->activity.active(), state_->data.columns());
}

void Locking::measure(std::size_t period, std::span<float> locking) {
  State& state = *state_;
  state.sweep.measure(state.prepare(period), state.pyramid, state.usable, locking);
}

Spins Locking::spins(std::size_t period, double threshold) {
  State& state = *state_;
  PeriodPlan& plan = state.prepare(period);
  Matrix<RowBits> up(state.usable.rows(), state.usable.columns());
  state.sweep.resolve(
      plan, state.pyramid, state.usable, threshold,
      [&](std::size_t first, std::size_t second, std::size_t row, std::span<const RowBits> links) {
        for (const std::size_t channel : {first, second}) {
          RowBits* bits = &up(channel, row);
          std::transform(links.begin(), links.end(), bits, bits, std::bit_or());
        }
      });
  const std::size_t samples = state.data.columns();
  std::vector<std::uint8_t> inside(samples);
  unpack_samples(state.activity.inside(plan.half_window), inside);
  return {unpack_channels(up, samples), std::move(inside)};
}

std::vector<LinkEpisode> Locking::link_episodes(std::size_t period, double threshold) {
  State& state = *state_;
  std::vector<LinkEpisode> runs;
  state.sweep.resolve(
      state.prepare(period), state.pyramid, state.usable, threshold,
      visit_runs(state.pyramid.segment_length(), [&](LinkEpisode run) { runs.push_back(run); }));
  std::ranges::sort(runs, {},
                    [](LinkEpisode run) { return std::tuple(run.first, run.second, run.begin); });
  std::size_t joined = 0;
  for (const LinkEpisode run : runs) {
    LinkEpisode* last = joined > 0 ? &runs[joined - 1] : nullptr;
    if (last && last->first == run.first && last->second == run.second && last->end == run.begin) {
      last->end = run.end;
    } else {
      runs[joined++] = run;
    }
  }
  runs.resize(joined);
  return runs;
}

LinkTrace Locking::trace_links(std::size_t period, double threshold) {
  State& state = *state_;
  PeriodPlan& plan = state.prepare(period);
  const std::size_t samples = state.data.columns();
  const std::size_t channels = state.data.rows();
  const Matrix<std::uint8_t> usable = unpack_channels(state.usable, samples);
  LinkTrace trace{std::vector<std::uint32_t>(samples), std::vector<std::uint32_t>(samples)};

  // No run touches an end of the record, since windows must fit.
  const auto add_run = visit_runs(state.pyramid.segment_length(), [&](LinkEpisode run) {
    ++trace.links[run.begin];
    --trace.links[run.end];
    for (const std::size_t t : {run.begin - 1, run.end}) {
      trace.changes += usable(run.first, t) & usable(run.second, t);
    }
  });
  // A link that was cut in two has been counted as two changes.
  Matrix<RowBits> first_rows(channels, channels);
  Matrix<RowBits> last_rows(channels, channels);
  const auto mend = [&](unsigned cuts) { trace.changes -= 2 * std::popcount(cuts); };
  state.sweep.resolve(
      plan, state.pyramid, state.usable, threshold,
      [&](std::size_t first, std::size_t second, std::size_t row, std::span<const RowBits> links) {
        add_run(first, second, row, links);
        if (row == 0) first_rows(first, second) = links.front();
        mend(links.front() & std::exchange(last_rows(first, second), links.back()));
        if (row + links.size() == state.usable.columns()) {
          mend(first_rows(first, second) & (links.back() << 1));
        }
      });
  std::partial_sum(trace.links.begin(), trace.links.end(), trace.links.begin());

  for (std::size_t channel = 0; channel < channels; ++channel) {
    for (std::size_t t = 0; t < samples; ++t) trace.usable[t] += usable(channel, t);
  }
  for (std::uint32_t& count : trace.usable) count = count * (count - 1) / 2;
  return trace;
}

}  // namespace crowdspin::signal
