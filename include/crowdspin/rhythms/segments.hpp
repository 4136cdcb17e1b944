#pragma once

#include <vector>

#include "crowdspin/core/series.hpp"

namespace crowdspin::rhythms {

/// The samples from `begin` up to, but not including, `end`.
struct Segment {
  std::size_t begin;
  std::size_t end;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// The series' trials or sessions, or else the whole record.
std::vector<Segment> segments_of(const Series& series);

/// Gives each segment of a channel the same mean. Steps between trials would ring in all channels
/// at once.
void level_segments(Series& series);

}  // namespace crowdspin::rhythms
