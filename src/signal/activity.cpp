#include "signal/activity.hpp"

#include <algorithm>
#include <cmath>

#include "signal/filter_kernels.hpp"

namespace crowdspin::signal {

Activity::Activity(const Matrix<double>& data, std::size_t segment_length,
                   const LockingSettings& settings)
    : samples_(data.columns()),
      window_(std::lround(std::clamp<double>(settings.activity_window, 1, samples_))),
      level_(settings.activity_level),
      segment_starts_(settings.segment_starts),
      active_(data.rows(), segment_length),
      gaps_(data.rows()) {
  // The data decides, since some surrogates of counts have negative values.
  for (std::size_t channel = 0; channel < data.rows(); ++channel) {
    always_active_.push_back(
        level_ == 0 || std::ranges::any_of(data.row(channel), [](double x) { return x < 0; }));
  }
}

void Activity::load(std::size_t channel, const Pyramid& pyramid, Scale scale,
                    std::vector<Gap> gaps) {
  const std::span<RowBits> active = active_.row(channel);
  if (always_active_[channel]) {
    std::ranges::fill(active, ~RowBits{0});
  } else {
    const auto rows = std::make_unique_for_overwrite<Row[]>(active.size() + window_);
    pyramid.gather_last(window_ / 2, {rows.get(), active.size() + window_});
    mark_moving_sums(rows.get(), window_,
                     static_cast<float>(window_ * scale.standardize(level_ * scale.mean)), active);
  }
  for (const Gap gap : gaps) clear_samples(active, gap.begin, gap.end);
  std::ranges::sort(gaps, std::greater(), [](Gap gap) { return gap.end - gap.begin; });
  gaps_[channel] = std::move(gaps);
}

std::vector<RowBits> Activity::inside(std::ptrdiff_t half_window) const {
  std::vector<RowBits> rows(active_.columns(), ~RowBits{0});
  clear_samples(rows, 0, half_window);
  for (const std::ptrdiff_t start : segment_starts_) {
    clear_samples(rows, start - half_window, start + half_window);
  }
  clear_samples(rows, samples_ - half_window, rows.size() * segment_count);
  return rows;
}

void Activity::find_observed(double period, std::ptrdiff_t half_window,
                             Matrix<RowBits>& out) const {
  const std::vector<RowBits> rows = inside(half_window);
  for (std::size_t channel = 0; channel < active_.rows(); ++channel) {
    const std::span<RowBits> usable = out.row(channel);
    std::ranges::copy(rows, usable.begin());
    // The edges of a long gap ring in every channel that shares it, which would look like locking.
    for (const Gap gap : gaps_[channel]) {
      if (gap.end - gap.begin < period) break;
      clear_samples(usable, gap.begin - half_window, gap.end + half_window);
    }
  }
}

void Activity::find_usable(double period, std::ptrdiff_t half_window, Matrix<RowBits>& out) const {
  find_observed(period, half_window, out);
  std::transform(out.flat().begin(), out.flat().end(), active_.flat().begin(), out.flat().begin(),
                 std::bit_and());
}

}  // namespace crowdspin::signal
