#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "crowdspin/flow/record.hpp"

namespace crowdspin::flow {

/// The samples of a target and its conditions, in the order of the first condition.
struct Points {
  [[nodiscard]] std::size_t size() const { return count; }

  std::size_t count = 0;
  // Each of these is followed by a spare vector.
  std::vector<Signal> conditions;
  Signal future;
  std::vector<std::int32_t> time;

  std::size_t neighbours = 0;
  std::size_t theiler = 0;  ///< Samples this near in time are no neighbours.
};

/// Sources side by side, one in each lane, as [block of lanes][point][dimension][lane]. A missing
/// value is infinite.
struct SourceLanes {
  static constexpr std::size_t width = 16;

  SourceLanes(std::size_t count, std::size_t point_count, std::size_t dimension_count)
      : sources(count),
        blocks((count + width - 1) / width),
        points(point_count),
        dimensions(dimension_count),
        values((blocks * points + width) * dimensions * width),
        has_gap(blocks * width) {}

  float& at(std::size_t source, std::size_t point, std::size_t dimension) {
    return values[((source / width * points + point) * dimensions + dimension) * width +
                  source % width];
  }

  std::size_t sources;
  std::size_t blocks;
  std::size_t points;
  std::size_t dimensions;
  std::vector<float> values;          ///< With spare points at the end.
  std::vector<std::uint8_t> has_gap;  ///< For each lane.
};

/// Around one point, for each lane: the other points strictly nearer than its k-th neighbour in the
/// whole space, in three subspaces. All are 0 in a lane that lacks the point or k neighbours.
struct NeighbourCounts {
  std::vector<std::int32_t> of_conditions;
  std::vector<std::int32_t> with_source;
  std::vector<std::int32_t> with_future;
  std::vector<std::int32_t> is_valid;
};

/// Only the source differs among the lanes. So each point's neighbours in the other dimensions are
/// listed once, roughly nearest first, and all lanes scan that list. No list is kept.
void count_neighbours(const Points& points, const SourceLanes& sources,
                      const std::function<void(std::size_t point, const NeighbourCounts&)>& take);

}  // namespace crowdspin::flow
