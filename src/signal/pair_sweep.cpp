#include "signal/pair_sweep.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace crowdspin::signal {
namespace {

constexpr std::size_t wavelet_subdivisions = 8;
constexpr std::size_t fewest_blocks = 8;
/// Below this many cycles in the record, windows are counted at every point.
constexpr double few_cycles = 128;
constexpr std::size_t channels_in_cache = 8;

/// The points by which a tile advances. Each tile repeats one window's points.
std::size_t tile_points(std::size_t window_points) { return 10 * window_points; }

std::size_t tile_capacity(std::size_t window_points) {
  return tile_points(window_points) + window_points + 2;
}

/// In sparse counts one event can make a window usable, and then sets the phase all through it.
double event_reach(double period, const LockingSettings& settings) {
  return (settings.window_cycles * period + settings.activity_window) / 2;
}

/// For a time that is not negative. The library's rounding is a call, which shows in short tiles.
std::ptrdiff_t nearest_sample(double time) { return static_cast<std::ptrdiff_t>(2 * time + 1) / 2; }

/// The length of the fewest equal parts of `total` that are at most `most` long.
std::size_t equal_part(std::size_t total, std::size_t most) {
  const std::size_t parts = (total + most - 1) / most;
  return (total + parts - 1) / parts;
}

}  // namespace

PeriodPlan::PeriodPlan(double cycle_length, std::size_t samples, const LockingSettings& settings)
    : period(cycle_length),
      measure(settings.measure),
      wavelet(period, settings.wavelet_width, event_reach(period, settings), wavelet_subdivisions) {
  const double window = settings.window_cycles * period;
  half_window = std::clamp<std::ptrdiff_t>(std::ceil(window / 2 - 0.5), 1, (samples - 1) / 2);
  // A narrower wavelet has a wider band, whose phase moves faster.
  const double blocks = std::ceil(settings.window_cycles / std::min(settings.wavelet_width, 1.0));
  points = long_hop * std::max(static_cast<std::size_t>(blocks), fewest_blocks);
  step = window / points;
  hop = samples < few_cycles * period ? 1 : long_hop;
  if (step < 1) {
    points = std::max(std::lround(window), 1L);
    step = 1;
    hop = 1;
  }
}

PairSweep::PairSweep(std::size_t channels, std::size_t most_points)
    : phasors_(channels * tile_capacity(most_points)),
      sums_(most_partners * most_points),
      squares_(most_partners * tile_capacity(most_points)) {}

double PairSweep::bytes_needed(std::size_t channels, std::size_t most_points) {
  return (channels + 3.0) * tile_capacity(most_points) * sizeof(ComplexRow);
}

template <class Visit>
void PairSweep::sweep_tile(PeriodPlan& plan, const Pyramid& pyramid, double centre, std::size_t hop,
                           std::size_t count, Visit visit) {
  // At the full rate the points lie on samples, where alone a fast wavelet is defined.
  const double start = plan.step == 1 ? std::floor(centre - plan.lead()) : centre - plan.lead();
  const std::size_t points = (count - 1) * hop + plan.points;
  plan.wavelet.phasors(pyramid, {start, plan.step, points}, phasors_.data());
  for (std::size_t block = 0; block < pyramid.channels(); block += channels_in_cache) {
    for (std::size_t channel = block + 1; channel < pyramid.channels(); ++channel) {
      std::size_t left = std::min(channel - block, channels_in_cache);
      for (std::size_t first = block; left > 0;) {
        const std::size_t partners = equal_part(left, most_partners);
        visit(PairWindows{phasors_.data(), channel, first, partners, plan.points, hop, count,
                          sums_.data(), plan.measure});
        first += partners;
        left -= partners;
      }
    }
  }
}

LinkCount PairSweep::count(PeriodPlan& plan, const Pyramid& pyramid, const Matrix<RowBits>& usable,
                           double least, std::span<std::int64_t> histogram) {
  // One window is centred on the first usable sample, so that even the longest period has one.
  const std::size_t length = pyramid.segment_length();
  const double spacing = plan.step * plan.hop;
  const double offset = std::fmod(plan.half_window % length, spacing);
  const Times centres{offset, spacing,
                      static_cast<std::size_t>(std::ceil((length - 0.5 - offset) / spacing))};
  const std::size_t tile = equal_part(centres.count, tile_points(plan.points) / plan.hop);
  std::vector<RowBits> counted(usable.rows() * tile);
  const auto least_square = static_cast<float>(least * least);
  float* const squares = squares_.data()->lanes;

  LinkCount total;
  for (std::size_t done = 0; done < centres.count; done += tile) {
    const std::size_t count = std::min(tile, centres.count - done);
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t row =
          std::min<std::size_t>(nearest_sample(centres.at(done + k)), length - 1);
      for (std::size_t c = 0; c < usable.rows(); ++c) counted[c * count + k] = usable(c, row);
    }
    sweep_tile(plan, pyramid, centres.at(done), plan.hop, count, [&](const PairWindows& windows) {
      const Selection found = select_windows(windows, counted.data(), least_square, squares);
      total.usable += found.usable;
      total.links += found.selected;
      if (!histogram.empty()) add_to_bins({squares, found.selected}, histogram);
    });
  }
  return total;
}

template <class Visit>
void PairSweep::sweep_samples(PeriodPlan& plan, const Pyramid& pyramid, Visit visit) {
  const std::size_t length = pyramid.segment_length();
  const std::size_t tile =
      equal_part(length, static_cast<std::size_t>(tile_points(plan.points) * plan.step));
  std::vector<Between> places(tile);
  for (std::size_t row = 0; row < tile; ++row) {
    const double place = row / plan.step;
    places[row] = {static_cast<std::uint32_t>(place),
                   static_cast<float>(place - std::floor(place))};
  }
  for (std::size_t done = 0; done < length; done += tile) {
    const std::span<const Between> rows(places.data(), std::min(tile, length - done));
    sweep_tile(plan, pyramid, done, 1, rows.back().window + 2, [&](const PairWindows& windows) {
      square_windows(windows, squares_.data());
      for (std::size_t p = 0; p < windows.partners; ++p) {
        visit(windows.first_partner + p, windows.channel, done, rows, &squares_[p * windows.count]);
      }
    });
  }
}

void PairSweep::resolve(PeriodPlan& plan, const Pyramid& pyramid, const Matrix<RowBits>& usable,
                        double threshold, const LinkVisitor& visit) {
  std::vector<RowBits> links;
  const auto least_square = static_cast<float>(threshold * threshold);
  sweep_samples(plan, pyramid,
                [&](std::size_t first, std::size_t second, std::size_t start,
                    std::span<const Between> rows, const Row* squares) {
                  links.resize(rows.size());
                  mark_locked(squares, rows, least_square, links.data());
                  const RowBits* of_first = &usable(first, start);
                  const RowBits* of_second = &usable(second, start);
                  for (std::size_t row = 0; row < rows.size(); ++row) {
                    links[row] &= of_first[row] & of_second[row];
                  }
                  visit(first, second, start, links);
                });
}

void PairSweep::measure(PeriodPlan& plan, const Pyramid& pyramid, const Matrix<RowBits>& usable,
                        std::span<float> locking) {
  const std::size_t channels = pyramid.channels();
  const std::size_t samples = locking.size() / (channels * channels);
  std::ranges::fill(locking, NAN);
  sweep_samples(plan, pyramid,
                [&](std::size_t first, std::size_t second, std::size_t start,
                    std::span<const Between> rows, const Row* squares) {
                  for (std::size_t row = start; const auto [window, fraction] : rows) {
                    for (unsigned left = usable(first, row) & usable(second, row); left != 0;
                         left &= left - 1) {
                      const int segment = std::countr_zero(left);
                      const float square = std::lerp(squares[window].lanes[segment],
                                                     squares[window + 1].lanes[segment], fraction);
                      const std::size_t t = segment * pyramid.segment_length() + row;
                      locking[(first * channels + second) * samples + t] =
                          locking[(second * channels + first) * samples + t] =
                              std::sqrt(std::min(square, 1.0F));
                    }
                    ++row;
                  }
                });
}

}  // namespace crowdspin::signal
