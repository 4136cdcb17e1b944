#include "crowdspin/signal/cycles.hpp"

#include <algorithm>
#include <cmath>

namespace crowdspin::signal {

std::size_t WholeCycles::repeats(std::size_t samples) const {
  return static_cast<std::size_t>(samples / length + 1e-9);
}

std::size_t WholeCycles::start(std::size_t index) const { return std::llround(index * length); }

std::size_t WholeCycles::rotate(std::span<const double> moving, std::span<const double> rest,
                                const RandomKey& key, std::span<double> out) const {
  const std::size_t count = repeats(out.size());
  const std::span whole = moving.first(start(count));
  const std::size_t offset = start(Random(key).below(count));
  std::ranges::copy(rest.subspan(whole.size()),
                    std::ranges::rotate_copy(whole, whole.begin() + offset, out.begin()).out);
  return offset;
}

}  // namespace crowdspin::signal
