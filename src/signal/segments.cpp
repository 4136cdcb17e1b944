#include "signal/segments.hpp"

#include <algorithm>

namespace crowdspin::signal {

void clear_samples(std::span<RowBits> rows, std::ptrdiff_t begin, std::ptrdiff_t end) {
  const std::ptrdiff_t length = std::ssize(rows);
  begin = std::max<std::ptrdiff_t>(begin, 0);
  end = std::min<std::ptrdiff_t>(end, length * segment_count);
  for (std::ptrdiff_t segment = begin / length; segment * length < end; ++segment) {
    const std::ptrdiff_t start = segment * length;
    const std::ptrdiff_t stop = std::min(end - start, length);
    const auto others = static_cast<RowBits>(~(1U << segment));
    for (std::ptrdiff_t row = std::max(begin, start) - start; row < stop; ++row) {
      rows[row] &= others;
    }
  }
}

void unpack_samples(std::span<const RowBits> rows, std::span<std::uint8_t> samples) {
  for (std::size_t segment = 0; segment * rows.size() < samples.size(); ++segment) {
    const std::span<std::uint8_t> rest = samples.subspan(segment * rows.size());
    const std::size_t length = std::min(rows.size(), rest.size());
    for (std::size_t row = 0; row < length; ++row) rest[row] = (rows[row] >> segment) & 1;
  }
}

}  // namespace crowdspin::signal
