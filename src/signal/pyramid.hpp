#pragma once

#include <span>
#include <vector>

#include "signal/gaps.hpp"
#include "signal/segments.hpp"

namespace crowdspin::signal {

/// Channels at successively halved sampling rates, as rows. A wavelet reads the coarsest level that
/// holds its band, so that its cost for each output does not grow with its period.
class Pyramid {
 public:
  /// Level k has a row for every 2^k samples, and `margins[k]` more on each side of the segments.
  /// A level without a margin is not kept.
  Pyramid(std::size_t channels, std::size_t samples, const std::vector<std::size_t>& margins);

  void load(std::size_t channel, std::span<const double> values, Scale scale,
            std::span<const Gap> gaps);

  /// The last loaded channel at the full rate, from `before` samples ahead of each segment. The
  /// rows may reach half a record past either end.
  void gather_last(std::size_t before, std::span<Row> rows) const;

  [[nodiscard]] std::size_t channels() const { return channels_; }
  /// In samples.
  [[nodiscard]] std::size_t segment_length() const { return levels_.front().length; }
  /// The first channel's row at the segments' starts.
  [[nodiscard]] const Row* rows(std::size_t level) const {
    return levels_[level].rows.data() + levels_[level].margin;
  }
  [[nodiscard]] std::size_t channel_stride(std::size_t level) const {
    return levels_[level].length + 2 * levels_[level].margin;
  }

 private:
  struct Level {
    std::size_t length;  ///< Of a segment.
    std::size_t margin;
    std::size_t padding;
    std::vector<float> record;  ///< One channel in time order, with `padding` on each side.
    std::vector<Row> rows;
  };

  void halve(const Level& fine, Level& coarse);

  std::size_t channels_;
  std::vector<Level> levels_;
  std::vector<float> odd_samples_;
};

}  // namespace crowdspin::signal
