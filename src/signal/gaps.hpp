#pragma once

#include <span>
#include <vector>

namespace crowdspin::signal {

/// A run of missing samples.
struct Gap {
  std::size_t begin;
  std::size_t end;
};

std::vector<Gap> find_gaps(std::span<const double> values);

/// Joins the ends of each gap by a straight line. A gap at an end of the record is level.
template <class Real>
void bridge_gaps(std::span<Real> values, std::span<const Gap> gaps) {
  for (const auto [begin, end] : gaps) {
    const bool has_left = begin > 0;
    const bool has_right = end < values.size();
    const Real left = has_left ? values[begin - 1] : (has_right ? values[end] : 0);
    const Real slope = has_right ? (values[end] - left) / static_cast<Real>(end - begin + 1) : 0;
    for (std::size_t t = begin; t < end; ++t) {
      values[t] = left + slope * static_cast<Real>(t - begin + 1);
    }
  }
}

/// The mean and deviation of a channel's observed values. Single precision holds a channel only
/// in these units, so that neither an offset nor a scale costs digits.
struct Scale {
  double mean = 0;
  double deviation = 1;  ///< 1 for a constant channel.

  [[nodiscard]] double standardize(double value) const { return (value - mean) * (1 / deviation); }
};

Scale scale_of(std::span<const double> values);

/// `values` in standard units, with the gaps bridged.
template <class Real>
void standardize(std::span<const double> values, Scale scale, std::span<const Gap> gaps,
                 std::span<Real> out) {
  for (std::size_t t = 0; t < values.size(); ++t) {
    out[t] = static_cast<Real>(scale.standardize(values[t]));
  }
  bridge_gaps(out.first(values.size()), gaps);
}

}  // namespace crowdspin::signal
