#include "crowdspin/information/rotations.hpp"

#include <algorithm>

#include "information/pasts.hpp"

namespace crowdspin::information {
namespace {

std::size_t avoided_lag(const Rotations& rotations) {
  return std::min(rotations.longest_lag, rotations.circle / 6);
}

}  // namespace

std::size_t Rotations::draw(const RandomKey& key) const {
  // With lags up to L, delay + lag must stay outside -L to L.
  const std::size_t lag = avoided_lag(*this);
  const std::size_t first = lag / step + 1;
  const std::size_t last = std::max(first, (circle - 2 * lag - 1) / step);
  return step * (first + Random(key).below(last - first + 1)) % circle;
}

double Rotations::undrawn_share() const {
  return 3 * static_cast<double>(std::max(avoided_lag(*this), step)) /
         static_cast<double>(std::max(circle, 3 * step));
}

std::vector<Symbols> shifted_sources(std::span<const Symbols> sources, std::size_t longest_lag,
                                     const RandomKey& key, std::span<const std::size_t> boundaries,
                                     std::size_t step) {
  std::vector<Symbols> shifted(sources.begin(), sources.end());
  for (std::size_t channel = 0; channel < sources.size(); ++channel) {
    for_each_segment(boundaries, sources[channel].values.size(), [&](auto first, auto end) {
      const std::size_t circle = (end - first) / step * step;
      const std::size_t delay =
          Rotations{circle, longest_lag, step}.draw(key.child(channel).child(first));
      const auto from = sources[channel].values.begin() + first;
      const auto out = shifted[channel].values.begin() + first;
      std::rotate_copy(from, from + (circle - delay), from + circle, out);
      // What follows the last whole step goes round the circle again.
      std::copy_n(out, end - first - circle, out + circle);
    });
  }
  return shifted;
}

}  // namespace crowdspin::information
